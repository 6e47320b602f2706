/* A DMA past a buffer on the stack, where the optimiser cannot see that buffer's size. */
#include "machine.h"

/* The buffer is neither in the innermost frame nor in the outermost. */
static const char program[] =
    "#include <defs.h>\n#include <mram.h>\n#define APART __attribute__((noinline))\n"
    "__host uint32_t read_bytes, write_bytes;\n__host uint64_t sum;\n"
    "APART void fetch(void *to, unsigned n) { mram_read(DPU_MRAM_HEAP_POINTER, to, n); sum++; }\n"
    "APART void put(void *at, unsigned n) { mram_write(at, DPU_MRAM_HEAP_POINTER, n); sum++; }\n"
    "APART void work(void) {\n    __dma_aligned uint64_t block[8];\n"
    "    fetch(block, me() ? read_bytes : 64);\n    put(block, me() ? write_bytes : 64);\n"
    "    sum += block[7];\n}\nint main() { work(); sum++; }\n";

static const char *launch(struct dpu_set_t dpu, uint32_t read_bytes, uint32_t write_bytes,
                          dpu_error_t status)
{
    assert_ok(dpu_load(dpu, "task", NULL));
    assert_ok(dpu_copy_to(dpu, HEAP, 56, &(uint64_t){100}, 8));
    assert_ok(dpu_copy_to(dpu, "read_bytes", 0, &read_bytes, 4));
    assert_ok(dpu_copy_to(dpu, "write_bytes", 0, &write_bytes, 4));
    return SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), status);
}

static void check_build(const char *compiler, const char *options)
{
    write_file("task.c", program);
    compile(compiler, text_of("%s -DNR_TASKLETS=2", options), "task.c");
    const struct dpu_set_t dpu = allocate(1);
    assert_string_equal(launch(dpu, 64, 64, DPU_OK), "");
    assert_int_equal(word_at(dpu, "sum", 0), 2 * 103);

    assert_contains(launch(dpu, 128, 64, DPU_ERR_DPU_FAULT),
                    "DPU 0, tasklet 1: overrun: mram_read of 128 bytes, but its buffer on the "
                    "stack has at most");
    assert_contains(launch(dpu, 2048, 64, DPU_ERR_DPU_FAULT), "overrun: mram_read of 2048 bytes");

    assert_contains(launch(dpu, 64, 96, DPU_OK),
                    "warning: DPU 0, tasklet 1: overrun: mram_write of 96 bytes, but its buffer");
    assert_int_equal(word_at(dpu, "sum", 0), 2 * 103);
}

TEST(a_dma_past_its_frame_is_named_with_gcc_unoptimised)
{
    check_build("gcc", "-O0");
}

TEST(a_dma_past_its_frame_is_named_with_gcc_optimised)
{
    check_build("gcc", "-O2 -fomit-frame-pointer");
}

TEST(a_dma_past_its_frame_is_named_with_clang_unoptimised)
{
    check_build("clang", "-O0");
}

TEST(a_dma_past_its_frame_is_named_with_clang_optimised)
{
    check_build("clang", "-O2");
}

/* Each DMA fills its buffer exactly. With OMIT, one function has no frame record. */
static const char odd_frames[] =
    "#include <mram.h>\n#define APART __attribute__((noinline))\n"
    "__host uint32_t words = 5;\n__host uint64_t sum;\nstruct big { uint64_t a[8]; };\n"
    "APART void fetch(void *to, unsigned n) { mram_read(DPU_MRAM_HEAP_POINTER, to, n); sum++; }\n"
    "APART void by_value(struct big b) { fetch(&b, sizeof b); sum += b.a[0]; }\n"
    "APART void realigned(void) {\n    _Alignas(256) uint64_t a[4];\n    uint64_t v[words];\n"
    "    fetch(a, sizeof a);\n    fetch(v, sizeof v);\n    sum += a[0] + v[0];\n}\n"
    "#ifdef OMIT\n__attribute__((optimize(\"omit-frame-pointer\")))\n#endif\n"
    "APART void nested(uint64_t *outer, int depth) {\n    uint64_t own[2];\n"
    "    for (int i = 0; i < 2; i++) fetch(own + i, 16 - 8 * i);\n    fetch(outer, 16);\n"
    "    if (depth) nested(own, depth - 1);\n    sum += own[0];\n}\n"
    "int main() {\n    uint64_t first[2];\n    by_value((struct big){{0}});\n    realigned();\n"
    "    nested(first, 9);\n}\n";

TEST(a_dma_that_fits_its_stack_buffer_is_let_through_whatever_the_frame)
{
    static const char *const builds[][2] = {
        {"gcc", "-O0"}, {"gcc", "-O2"}, {"gcc", "-O2 -DOMIT"}, {"clang", "-O0"}, {"clang", "-O2"}};
    setenv("LAPWING_DPU_STRICT", "1", 1);
    write_file("task.c", odd_frames);
    const struct dpu_set_t dpu = allocate(1);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        compile(builds[i][0], builds[i][1], "task.c");
        assert_ok(dpu_load(dpu, "task", NULL));
        assert_string_equal(SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), DPU_OK), "");
        assert_int_equal(word_at(dpu, "sum", 0), 1 + 2 + 10 * 3);
    }
}
