/* `lapwing dpu`, and the stand-ins that it puts on the path. */
#include "machine.h"

static void write_project(void)
{
    write_file("Makefile", "all:\n"
                           "\t$(CC) -std=c11 -Wall -Wextra -Werror -O2 `dpu-pkg-config --cflags "
                           "--libs dpu` -o app host/app.c\n"
                           "\tdpu-upmem-dpurte-clang -Wall -Werror -O2 -flto -c laps.c "
                           "-DNR_TASKLETS=2\n"
                           "\tdpu-upmem-dpurte-clang -Wall -Werror -O2 -flto -o task task.c laps.o "
                           "-DNR_TASKLETS=2\n");
    write_file("support/timer.h", "typedef int Timer;\n#define start(t, i, r) (void)(t)\n"
                                  "#define stop(t, i)\n");
    write_file("host/app.c",
               "#include <dpu.h>\n#include \"../support/timer.h\"\n"
               "int main(void) {\n    struct dpu_set_t set, dpu;\n    Timer timer;\n"
               "    DPU_ASSERT(dpu_alloc(1, NULL, &set));\n"
               "    DPU_ASSERT(dpu_load(set, \"task\", NULL));\n    start(&timer, TMR_CPU, 0);\n"
               "    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));\n    stop(&timer, TMR_CPU);\n"
               "    DPU_FOREACH(set, dpu) DPU_ASSERT(dpu_log_read(dpu, stdout));\n"
               "    DPU_ASSERT(dpu_free(set));\n}\n");
    write_file("laps.c",
               "#define LW_LAPS(LAP, WAIT) LAP(work)\n#include <lapwing/ports/upmem.h>\n");
    write_file("task.c", "#include <defs.h>\n#include <mram.h>\n#include <stdio.h>\n"
                         "__dma_aligned char word[8];\nint main() {\n"
                         "    mram_read((__mram_ptr void *)((uint32_t)DPU_MRAM_HEAP_POINTER + 1), "
                         "word, 8);\n    printf(\"hello %u\\n\", me());\n}\n");
}

TEST(a_moved_installation_builds_programs_that_run_on_their_own)
{
    need_program("make");
    need_program("gcc"); /* lapwing-prim's flags are for it alone */
    install_and_move();
    write_project();
    shell_ok("moved/bin/lapwing dpu make");
    assert_string_equal(shell_ok("env -i ./app").out, "hello 0\nhello 1\n");
    assert_contains(shell_ok("readelf -d app").out, "/moved/");
    shell_ok("moved/bin/lapwing run -o r --dpu ./app");
    assert_real(figure_of(report_of("r"), "kernel", "dpu:dma_bytes", "total"), 16);

    assert_contains(shell_ok("lapwing dpu --dma --seed 5 ./app").err,
                    "DMA, emulated: 2 reads of 16 bytes in all, 0 writes");
    const struct outcome strict = shell("lapwing dpu --strict ./app");
    assert_int_equal(strict.status, 1);
    assert_contains(strict.err, "DPU_ERR_DPU_FAULT in main");

    shell_ok("export PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name lapwing-prim.pc)); "
             "moved/bin/lapwing dpu make CC=\"gcc $(pkg-config --cflags --libs lapwing-prim)\"");
    assert_true(has_flag(row_of(measure("./app"), "cpu", "time"), "emulated"));
}

TEST(the_heap_pointer_is_a_constant_and_a_valid_address_to_each_compiler)
{
    write_file("task.c", "#include <assert.h>\n#include <mram.h>\n"
                         "__mram_ptr uint64_t *first = DPU_MRAM_HEAP_POINTER;\n"
                         "uint32_t second = (uint32_t)DPU_MRAM_HEAP_POINTER + 8;\n"
                         "__host uint64_t word = 77;\n__host uint32_t index = 1;\nint main() {\n"
                         "    mram_write(&word, DPU_MRAM_HEAP_POINTER + 8 * index, 8);\n"
                         "    word = 0;\n    mram_read(&first[1], &word, 8);\n"
                         "    assert(word == 77 && second == 8);\n}\n");
    const struct dpu_set_t dpu = allocate(1);
    static const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < 2; i++) {
        compile(compilers[i], "-std=c11 -Wall -Wextra -Werror", "task.c");
        assert_ok(dpu_load(dpu, "task", NULL));
        assert_ok(dpu_copy_to(dpu, HEAP, 8, &(uint64_t){0}, 8));
        assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
        assert_int_equal(word_at(dpu, HEAP, 8), 77);
    }
}

/* As on a DPU, nothing calls the initialiser of `never`. */
TEST(a_dpu_program_may_be_cpp_and_use_the_sdks_minor_names)
{
    write_file(
        "task.cpp",
        "#define LW_LAPS(LAP, WAIT) LAP(work)\n#include <lapwing/ports/upmem.h>\n"
        "extern \"C\" {\n#include <alloc.h>\n#include <memmram_utils.h>\n#include <mram.h>\n"
        "#include <mutex_pool.h>\n}\nMUTEX_POOL_INIT(pool, 2);\nuint8_t __atomic_bit own;\n"
        "static_assert(ALIGN(17, 16) == 32 && ALIGN(16, 16) == 16 && MIN(4, 3) == 3, \"\");\n"
        "__host uint64_t sum;\nvoid *never = mem_alloc(8);\n"
        "template <int n> int rounded() { return DMA_ALIGNED(n); }\n"
        "int main() {\n    mutex_lock(&own);\n"
        "    sum += rounded<9>() + me() + (uint32_t)DPU_MRAM_HEAP_POINTER + !!never;\n"
        "    mutex_unlock(&own);\n}\n");
    const struct dpu_set_t dpu = allocate(1);
    static const char *const compilers[][2] = {{"gcc", "g++"}, {"clang", "clang++"}};
    for (size_t i = 0; i < 2; i++) {
        need_program(compilers[i][1]);
        compile(compilers[i][0], "-Wall -Werror -fno-exceptions -DNR_TASKLETS=3", "task.cpp");
        assert_ok(dpu_load(dpu, "task", NULL));
        assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
        assert_int_equal(word_at(dpu, "sum", 0), 3 * 16 + 1 + 2);
    }
}

TEST(a_warning_that_only_gcc_gives_is_no_error)
{
    need_program("gcc");
    write_file("task.c", "volatile unsigned n;\nint main() {\n    unsigned last;\n"
                         "    for (unsigned i = 0; i < n; i++) last = n;\n    return last;\n}\n");
    const char *command = "LAPWING_DPU_CC=gcc lapwing dpu dpu-upmem-dpurte-clang -O2 -Wall -Wextra "
                          "-Werror -o task task.c";
    assert_contains(shell_ok("%s", command).err, "-Wmaybe-uninitialized");
    write_file("task.c", "int main() { int unused; }\n");
    assert_int_not_equal(shell("%s", command).status, 0);
}

/* The compiler is given the defaults of GCC 15, which an older one can only be told. */
TEST(older_c_builds_with_a_compiler_that_has_newer_defaults)
{
    write_file("task.c",
               "#include <mram.h>\n#include <stdint.h>\n"
               "_Static_assert(__STDC_VERSION__ == WANTED, \"\");\n"
               "uint32_t block[2];\nstatic calls;\nint main() {\n"
               "    uint32_t heap = DPU_MRAM_HEAP_POINTER;\n    uint8_t *bytes = block;\n"
               "    return later(heap + *bytes + calls);\n}\nint later(int n) { return n; }\n");
    const char *command =
        "LAPWING_DPU_CC='cc -std=gnu2x -Werror=int-conversion -Werror=incompatible-pointer-types "
        "-Werror=implicit-int -Werror=implicit-function-declaration' "
        "lapwing dpu dpu-upmem-dpurte-clang -o task task.c";
    assert_contains(shell_ok("%s -DWANTED=201710", command).err, "-Wint-conversion");
    shell_ok("%s -DWANTED=201112 -std=c11", command);
    assert_int_not_equal(shell("%s -DWANTED=201710 -Werror", command).status, 0);
    assert_int_not_equal(shell("%s -DWANTED=201710 -Werror=implicit-int", command).status, 0);
}

TEST(the_compiler_refuses_what_does_not_link)
{
    write_file("task.c", "void absent(void);\nint main() { absent(); }\n");
    const struct outcome outcome = shell("lapwing dpu dpu-upmem-dpurte-clang -o task task.c");
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "absent");
    assert_contains(shell("lapwing dpu dpu-pkg-config --libs gpu").err, "no package \"gpu\"");
}

TEST(the_dpu_command_passes_on_a_status_and_refuses_bad_usage)
{
    assert_int_equal(shell("lapwing dpu sh -c 'exit 7'").status, 7);
    assert_int_equal(shell("lapwing dpu no-such-program").status, 127);
    assert_int_equal(shell("lapwing dpu").status, 2);
    assert_int_equal(shell("lapwing dpu --seed x true").status, 2);
}
