/* Bad input to the host's calls. */
#include "machine.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define assert_refused(call, status, message) assert_contains(SAID(call, status), message)

static uint64_t data[8] = {1, 2, 3, 4, 5};

TEST(status_codes_have_the_numbers_of_the_sdk)
{
    assert_true(DPU_ERR_ALLOCATION == 4 && DPU_ERR_INVALID_SYMBOL_ACCESS == 11 &&
                DPU_ERR_DPU_FAULT == 21 && DPU_ERR_ELF_INVALID_FILE == 22 &&
                DPU_ERR_UNKNOWN_SYMBOL == 27 && DPU_ERR_TOO_MANY_TASKLETS == 36 &&
                DPU_ERR_SG_NOT_MRAM_SYMBOL == 40);
    assert_string_equal(test_keep(dpu_error_to_string(DPU_ERR_MRAM_BUSY)), "DPU_ERR_MRAM_BUSY");
    assert_string_equal(test_keep(dpu_error_to_string(999)), "an unknown status");
}

TEST(an_unknown_symbol_is_refused_with_those_that_there_are)
{
    const char *text = SAID(dpu_copy_to(loaded(1, PROGRAM("banks")), "resluts", 0, data, 8),
                            DPU_ERR_UNKNOWN_SYMBOL);
    assert_contains(text, "banks.dpu has no variable \"resluts\"; the host can use ");
    assert_contains(text, "results");
    assert_contains(text, "[DPU_ERR_UNKNOWN_SYMBOL]");
    assert_refused(dpu_copy_to(loaded(1, PROGRAM("acts")), NULL, 0, data, 8),
                   DPU_ERR_UNKNOWN_SYMBOL, "NULL");
}

TEST(a_bad_transfer_is_refused_and_moves_nothing)
{
    const struct dpu_set_t set = loaded(2, PROGRAM("acts"));
    assert_refused(dpu_copy_to(set, "results", 8, data, 32), DPU_ERR_INVALID_SYMBOL_ACCESS,
                   "dpu_copy_to: 32 bytes at offset 8 pass the end of results, which has 32");
    assert_refused(dpu_broadcast_to(set, HEAP, MRAM_BYTES - 8, data, 16, 0),
                   DPU_ERR_INVALID_SYMBOL_ACCESS, "the end of the MRAM heap");
    assert_refused(dpu_copy_to(set, HEAP, 8, data, SIZE_MAX - 7), DPU_ERR_INVALID_SYMBOL_ACCESS,
                   "pass the end");
    assert_refused(dpu_copy_to(set, HEAP, 0, data, 12), DPU_ERR_INVALID_MRAM_ACCESS, "of 8");
    assert_refused(dpu_copy_to(set, "results", 2, data, 4), DPU_ERR_INVALID_WRAM_ACCESS, "of 4");
    assert_refused(dpu_copy_to(set, HEAP, 0, NULL, 8), DPU_ERR_INVALID_MEMORY_TRANSFER, "NULL");
    assert_refused(dpu_push_xfer(set, 2, HEAP, 0, 8, 0), DPU_ERR_INVALID_MEMORY_TRANSFER,
                   "direction");
    assert_refused(dpu_copy_from(set, HEAP, 0, data, 8), DPU_ERR_INVALID_DPU_SET, "has 2 DPUs");
    assert_refused(dpu_copy_to_symbol(set, (struct dpu_symbol_t){1 << 20, 8}, 0, data, 8),
                   DPU_ERR_INVALID_WRAM_ACCESS, "the symbol is none of");
    assert_int_equal(word_at(dpu_at(set, 0), "results", 8), 0);
    assert_int_equal(word_at(dpu_at(set, 0), HEAP, MRAM_BYTES - 8), 0);
    assert_ok(dpu_load(dpu_at(set, 1), PROGRAM("banks"), NULL));
    assert_refused(dpu_copy_to(set, HEAP, 0, data, 8), DPU_ERR_DIFFERENT_DPU_PROGRAMS, "differs");
}

TEST(too_many_dpus_or_tasklets_are_refused)
{
    struct dpu_set_t set;
    assert_refused(dpu_alloc(2561, NULL, &set), DPU_ERR_ALLOCATION, "2561 DPUs: 2560 are free");
    assert_refused(dpu_alloc_ranks(1U << 26, NULL, &set), DPU_ERR_ALLOCATION, "40 are free");
    assert_refused(dpu_alloc(0, NULL, &set), DPU_ERR_ALLOCATION, "0 DPUs");
    assert_refused(dpu_load(allocate(1), PROGRAM("crowd"), NULL), DPU_ERR_TOO_MANY_TASKLETS,
                   "built for 25 tasklets; set NR_TASKLETS from 1 to 24");
}

TEST(too_little_address_space_is_refused)
{
    need_plain_build("a sanitizer needs the address space itself");
    const struct outcome outcome = shell("ulimit -v 1000000; dpu_offload " PROGRAM("acts"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "raise `ulimit -v`");
}

TEST(a_bad_setting_is_refused)
{
    setenv("LAPWING_DPU_SEED", "-1", 1);
    struct dpu_set_t set;
    assert_refused(dpu_alloc(1, NULL, &set), DPU_ERR_INVALID_PROFILE, "LAPWING_DPU_SEED is \"-1\"");
}

TEST(calls_out_of_order_are_refused)
{
    const struct dpu_set_t set = allocate(2), dpu = dpu_at(set, 1);
    assert_refused(dpu_launch(set, DPU_SYNCHRONOUS), DPU_ERR_NO_PROGRAM_LOADED, "dpu_load first");
    assert_refused(dpu_copy_to(set, HEAP, 0, data, 8), DPU_ERR_NO_PROGRAM_LOADED, "dpu_load first");
    assert_refused(dpu_launch(set, 2), DPU_ERR_INVALID_LAUNCH_POLICY, "policy");
    assert_refused(dpu_free(dpu), DPU_ERR_INVALID_DPU_SET, "part of a set");
    assert_ok(dpu_free(set));
    assert_refused(dpu_free(set), DPU_ERR_INVALID_DPU_SET, "has been freed");
    assert_refused(dpu_sync(dpu), DPU_ERR_INVALID_DPU_SET, "has been freed");
    assert_refused(dpu_sync((struct dpu_set_t){0}), DPU_ERR_INVALID_DPU_SET, "never allocated");
}

TEST(a_file_that_is_no_dpu_program_is_refused_and_the_last_one_stays)
{
    const struct dpu_set_t set = loaded(1, PROGRAM("acts"));
    size_t size;
    char *file = read_file(PROGRAM("acts"), &size);
    write_file("text", "int main() { return 0; }\n");
    write_file("empty", "");
    write_bytes("cut", file, size / 2);
    mkfifo("pipe", 0600);
    ((Elf64_Ehdr *)file)->e_machine = 0xf5;
    write_bytes("real", file, size);
    static const char *const files[][2] = {{"text", "text is no DPU program"},
                                           {"empty", "is no DPU program"},
                                           {".", "is no DPU program"},
                                           {"pipe", "is no DPU program"},
                                           {TEST_PROGRAM_DIR "/dpu_timer", "is no DPU program"},
                                           {TEST_BUILD_DIR "/lib/liblapwing.so", "no DPU program"},
                                           {"cut", "cut short"},
                                           {"real", "built for a real DPU"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_refused(dpu_load(set, files[i][0], NULL), DPU_ERR_ELF_INVALID_FILE, files[i][1]);
    assert_refused(dpu_load(set, "absent", NULL), DPU_ERR_ELF_NO_SUCH_FILE, "cannot open absent");
    assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
    assert_int_equal(number_of(set, "launches"), 1);
}

TEST(no_damage_to_a_section_header_crashes_the_loader)
{
    const struct dpu_set_t set = allocate(1);
    size_t size, refused = 0;
    uint8_t *file = (uint8_t *)read_file(PROGRAM("banks"), &size);
    start_listening();
    for (size_t i = ((Elf64_Ehdr *)file)->e_shoff; i < size; i += 3) {
        file[i] ^= 0x91;
        refused += dpu_load_from_memory(set, file, size, NULL) != DPU_OK;
        file[i] ^= 0x91;
    }
    said(DPU_OK, DPU_OK);
    assert_true(refused > 20);
}

static const char *nameless_program(void)
{
    shell_ok("cp " PROGRAM("acts") " task");
    const char *path = text_of("/proc/self/fd/%d", open("task", O_RDONLY));
    assert_int_equal(unlink("task"), 0);
    return path;
}

TEST(a_program_that_has_lost_its_name_loads_with_a_warning)
{
    const char *path = nameless_program();
    assert_contains(SAID(dpu_load(allocate(1), path, NULL), DPU_OK),
                    "warning: dpu_load: the vendor's library cannot load /proc/self/fd/");
}

TEST(strict_mode_refuses_a_program_that_has_lost_its_name)
{
    setenv("LAPWING_DPU_STRICT", "1", 1);
    const char *path = nameless_program();
    assert_refused(dpu_load(allocate(1), path, NULL), DPU_ERR_SYSTEM, "use dpu_load_from_memory");
}
