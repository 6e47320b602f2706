/* A failed assertion puts the DPU in fault. As in standard C, there is no include guard. */
__attribute__((noreturn)) void lw_dpu_assertion_(const char *claim, const char *file, int line);

#undef assert
#ifdef NDEBUG
#define assert(claim) ((void)0)
#else
#define assert(claim) ((claim) ? (void)0 : lw_dpu_assertion_(#claim, __FILE__, __LINE__))
#endif

#if !defined static_assert && !defined __cplusplus
#define static_assert _Static_assert
#endif
