/*
 * The 8-bit multiplications, of all the DPU's instructions. Each factor is a signed (s) or unsigned
 * (u) byte of its operand: the lowest (l), or the one above it (h).
 */
#ifndef LW_DPU_BUILT_INS_H
#define LW_DPU_BUILT_INS_H

#include <stdint.h>

#define LW_DPU_sl_(operand) (int8_t)(operand)
#define LW_DPU_ul_(operand) (uint8_t)(operand)
#define LW_DPU_sh_(operand) (int8_t)((uint32_t)(operand) >> 8)
#define LW_DPU_uh_(operand) (uint8_t)((uint32_t)(operand) >> 8)
#define LW_DPU_MUL_(product, x, a, y, b) ((void)((product) = LW_DPU_##x##_(a) * LW_DPU_##y##_(b)))

#define __builtin_mul_ul_ul_rrr(product, a, b) LW_DPU_MUL_(product, ul, a, ul, b)
#define __builtin_mul_ul_uh_rrr(product, a, b) LW_DPU_MUL_(product, ul, a, uh, b)
#define __builtin_mul_uh_ul_rrr(product, a, b) LW_DPU_MUL_(product, uh, a, ul, b)
#define __builtin_mul_uh_uh_rrr(product, a, b) LW_DPU_MUL_(product, uh, a, uh, b)
#define __builtin_mul_sl_ul_rrr(product, a, b) LW_DPU_MUL_(product, sl, a, ul, b)
#define __builtin_mul_sl_uh_rrr(product, a, b) LW_DPU_MUL_(product, sl, a, uh, b)
#define __builtin_mul_sh_ul_rrr(product, a, b) LW_DPU_MUL_(product, sh, a, ul, b)
#define __builtin_mul_sh_uh_rrr(product, a, b) LW_DPU_MUL_(product, sh, a, uh, b)
#define __builtin_mul_sl_sl_rrr(product, a, b) LW_DPU_MUL_(product, sl, a, sl, b)
#define __builtin_mul_sl_sh_rrr(product, a, b) LW_DPU_MUL_(product, sl, a, sh, b)
#define __builtin_mul_sh_sl_rrr(product, a, b) LW_DPU_MUL_(product, sh, a, sl, b)
#define __builtin_mul_sh_sh_rrr(product, a, b) LW_DPU_MUL_(product, sh, a, sh, b)

#endif
