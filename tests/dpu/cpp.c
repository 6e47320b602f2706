/* The SDK's C++ interface, as programs/host.cpp uses it. */
#include "machine.h"

#define TRANSFERS                                                                                  \
    "all: 1 169 2 169 169 5 6 7\nsized: 1 0\noffset: 102 5\nboth: 7 5\n"                           \
    "padded: 22 11 0\nscattered: 22 22 11\ngathered: 22 22\ncut: 22 11\n"

static void build_host(const char *compiler, const char *standard)
{
    need_compiler(compiler);
    shell_ok(
        "%s -std=%s -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Werror -o host " TEST_SOURCE_DIR
        "/tests/dpu/programs/host.cpp $(lapwing dpu dpu-pkg-config --cflags --libs dpu)",
        compiler, standard);
}

static void check_host(void)
{
    const struct outcome run = shell_ok("LAPWING_DPU_RANKS=3 ./host " PROGRAM("acts"));
    assert_string_equal(run.out,
                        "sizes: 70 2 1 6\n" TRANSFERS TRANSFERS
                        "doubled: 42\ncalled: 64 6 2\nkept: 1 1\n>end\n"
                        "DPU_ERR_UNKNOWN_SYMBOL\nDPU_ERR_INVALID_SYMBOL_ACCESS\n"
                        "DPU_ERR_INVALID_MEMORY_TRANSFER\nDPU_ERR_INVALID_MEMORY_TRANSFER\n"
                        "DPU_ERR_ELF_NO_SUCH_FILE\nDPU_ERR_ALLOCATION\nDPU_ERR_DPU_FAULT\n"
                        "ranks: 3\n");
    assert_contains(run.err, "copy: one vector has 1 elements and another 2");
    assert_contains(run.err, "copy: 70 DPUs need a vector each, and there are 69");
}

TEST(the_sdks_cpp_interface_works_as_cpp11_on_gcc)
{
    build_host("g++", "c++11");
    check_host();
}

TEST(the_sdks_cpp_interface_works_as_cpp20_on_clang)
{
    build_host("clang++", "c++20");
    check_host();
}
