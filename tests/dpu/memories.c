/* What each DPU has for itself, and what lasts from one launch to the next. */
#include "machine.h"

#include <stdlib.h>

TEST(each_dpu_has_its_own_statics_of_templates_and_inline_functions)
{
    write_file("task.cpp",
               "extern \"C\" {\n#include <defs.h>\n#include <mram.h>\n}\n"
               "__host uint32_t sum;\n__mram_noinit uint64_t large[100000];\n"
               "inline uint32_t loose;\n"
               "inline uint32_t &local() { static uint32_t count; return count; }\n"
               "template <class T> struct box { static T count; };\n"
               "template <class T> T box<T>::count;\n"
               "int main() { sum = ++loose + 10 * ++local() + 100 * ++box<uint32_t>::count; }\n");
    setenv("LAPWING_DPU_THREADS", "1", 1);
    const struct dpu_set_t set = allocate(3);
    static const char *const compilers[] = {"g++", "clang++"};
    for (size_t i = 0; i < 2; i++) {
        compile(compilers[i], "-std=c++17", "task.cpp");
        assert_string_equal(SAID(dpu_load(set, "task", NULL), DPU_OK), "");
        for (uint32_t launch = 1; launch <= 2; launch++) {
            assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
            assert_int_equal(number_of(dpu_at(set, 2), "sum"), 111 * launch);
        }
    }
}

TEST(a_variable_that_dpus_would_share_is_warned_of)
{
    write_file("task.c", "#include <defs.h>\n__section(\".data_mine\") int stray = 1;\n"
                         "int main() { stray++; }\n");
    compile("cc", "", "task.c");
    const struct dpu_set_t set = allocate(2);
    assert_contains(SAID(dpu_load(set, "task", NULL), DPU_OK), "\"stray\" is");
}

/* Either of the two may come first in MRAM, so the task overruns that one. */
#define NEIGHBOURS(body)                                                                           \
    "#include <defs.h>\n#include <mram.h>\n"                                                       \
    "__mram_noinit uint32_t left[15], right[15];\n__host uint32_t at, size;\n"                     \
    "__dma_aligned uint32_t buffer[16];\n#define MOVE(array) " body "\n"                           \
    "int main() { if ((uintptr_t)left < (uintptr_t)right) MOVE(left); else MOVE(right); }\n"

static const char *move_in(struct dpu_set_t dpu, uint32_t at, uint32_t size, dpu_error_t expected)
{
    assert_ok(dpu_copy_to(dpu, "at", 0, &at, sizeof at));
    assert_ok(dpu_copy_to(dpu, "size", 0, &size, sizeof size));
    return SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), expected);
}

TEST(a_dma_over_the_end_of_an_mram_variable_is_warned_of_once_by_name)
{
    write_file("task.c", NEIGHBOURS("mram_write(buffer, &array[at], size)"));
    compile("cc", "-O0", "task.c");
    const struct dpu_set_t dpu = loaded(1, "task");
    assert_string_equal(move_in(dpu, 0, 64, DPU_OK), ""); /* its padding is its own */
    const char *said = move_in(dpu, 12, 24, DPU_OK);
    assert_contains(said,
                    "DPU 0, tasklet 0: overrun: mram_write of 24 bytes, but the MRAM variable \"");
    assert_contains(said, "t\" has 16 left");
    assert_string_equal(move_in(dpu, 12, 24, DPU_OK), "");
}

TEST(strict_mode_refuses_a_dma_wholly_past_its_mram_variable)
{
    write_file("task.c", NEIGHBOURS("mram_read(&array[at], buffer, size)"));
    setenv("LAPWING_DPU_STRICT", "1", 1);
    const struct dpu_set_t dpu = allocate(1);
    static const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < 2; i++) {
        compile(compilers[i], "", "task.c");
        assert_ok(dpu_load(dpu, "task", NULL));
        assert_string_equal(move_in(dpu, 14, 8, DPU_OK), "");
        assert_contains(move_in(dpu, 16, 8, DPU_ERR_DPU_FAULT),
                        "overrun: mram_read of 8 bytes, but its MRAM variable has 0 left");
    }
}

TEST(a_read_past_a_stack_buffer_at_a_computed_place_is_a_fault)
{
    write_file("task.c", "#include <defs.h>\n#include <mram.h>\n__host uint32_t at, size;\n"
                         "int main() { __dma_aligned uint8_t local[32];\n"
                         "mram_read(DPU_MRAM_HEAP_POINTER, &local[at], size); }\n");
    compile("cc", "", "task.c");
    const struct dpu_set_t dpu = loaded(1, "task");
    assert_string_equal(move_in(dpu, 16, 16, DPU_OK), "");
    assert_contains(move_in(dpu, 24, 16, DPU_ERR_DPU_FAULT), "its WRAM buffer has 8 left");
}

TEST(each_launch_finds_the_mutexes_free_and_the_variables_kept)
{
    write_file("task.c", "#include <defs.h>\n#include <mutex_pool.h>\n"
                         "MUTEX_INIT(election);\nMUTEX_POOL_INIT(pool, 4);\nATOMIC_BIT_INIT(bit);\n"
                         "__host uint32_t leaders;\n"
                         "int main() { leaders += mutex_trylock(election);\n"
                         "leaders += 100 * mutex_trylock(&ATOMIC_BIT_GET(bit));\n"
                         "mutex_pool_lock(&pool, me()); }\n");
    compile("cc", "-DNR_TASKLETS=4", "task.c");
    const struct dpu_set_t dpu = loaded(1, "task");
    assert_string_equal(SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), DPU_OK), "");
    assert_contains(SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), DPU_OK), "left a mutex locked");
    assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
    assert_int_equal(number_of(dpu, "leaders"), 303);
}

TEST(mutexes_of_templates_and_inline_functions_are_freed_too)
{
    write_file("task.cpp",
               "extern \"C\" {\n#include <defs.h>\n#include <mutex.h>\n}\n"
               "MUTEX_INIT(plain);\n__host uint32_t sum;\n"
               "inline bool first() { static MUTEX_INIT(m); return mutex_trylock(m); }\n"
               "template <int> bool second() { static MUTEX_INIT(m); return mutex_trylock(m); }\n"
               "int main() { mutex_lock(plain); sum += first() + 10 * second<1>();\n"
               "mutex_unlock(plain); }\n");
    compile("g++", "", "task.cpp");
    const struct dpu_set_t dpu = loaded(1, "task");
    assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
    assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
    assert_int_equal(number_of(dpu, "sum"), 22);
}

TEST(a_timed_switch_under_a_seed_is_warned_of)
{
    need_signals();
    /* Whichever runs first spins until the other has run. */
    write_file("task.c", "#include <defs.h>\nvolatile int arrived[2];\n"
                         "int main() { arrived[me()] = 1; while (!arrived[1 - me()]); }\n");
    compile("cc", "-DNR_TASKLETS=2", "task.c");
    setenv("LAPWING_DPU_SEED", "7", 1);
    const struct dpu_set_t dpu = loaded(1, "task");
    assert_contains(SAID(dpu_launch(dpu, DPU_SYNCHRONOUS), DPU_OK), "may not give the same order");
}
