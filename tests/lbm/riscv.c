/* Bare-metal cores under QEMU. */
#include "cavity.h"
#include "mailbox.h"
#include "qemu.h"

#include <unistd.h>

extern const struct firmware lbm_firmware;

static void need_firmware(void)
{
    if (lbm_firmware.start == lbm_firmware.end)
        test_skip("this build had no RISC-V compiler");
}

static void need_riscv(void)
{
    need_firmware();
    need_program("qemu-system-riscv32");
}

/* Runs with nothing on the PATH but a QEMU that is this script, or with none for NULL. */
static struct outcome run_under(const char *script)
{
    if (script) {
        write_file("bin/qemu-system-riscv32", text_of("#!/bin/sh\n%s\n", script));
        shell_ok("chmod +x bin/qemu-system-riscv32");
    }
    return shell(
        "PATH=\"$PWD/bin\" \"$(command -v lapwing)\" bench lbm --device riscv --timeout 1");
}

TEST(four_cores_each_report_every_lap_of_500_steps)
{
    need_riscv();
    const json_t *report = report_on("--device riscv --schedule overlap", "");
    assert_laps(report, OVERLAP_LAPS "publish ", 4 * 500);
    assert_real(number_in(json_object_get(row_of(report, "", "mlups"), "parameters"), "size"), 52);
    assert_int_equal(count_warnings(report, NULL), 0);

    assert_true(has_flag(row_of(report, "", "mlups"), "emulated"));
    report = report_of("study --by core");
    const json_t *bulk = rows_of(report, "solve/bulk", "cycles");
    const json_t *publish = rows_of(report, "solve/publish", "cycles");
    assert_int_equal(json_array_size(bulk), 4);
    for (size_t core = 0; core < 4; core++) {
        assert_real(number_in(json_array_get(bulk, core), "calls"), 500);
        assert_real(number_in(json_array_get(publish, core), "calls"), 5);
        assert_true(has_flag(json_array_get(bulk, core), "emulated"));
    }
}

TEST(a_core_fits_in_32_kib_and_publishes_its_last_steps_too)
{
    need_riscv();
    const json_t *report = report_on("--device riscv --schedule plain --steps 101", "");
    assert_laps(report, PLAIN_LAPS "publish ", 4 * 101);
    assert_real(number_in(row_of(report, "solve/publish", "cycles"), "calls"), 4 * 2);
    assert_real(number_in(row_of(report, "solve", "bytes"), "total"), 52 * 52 * 101 * 72);
    const double code_bytes = (double)(lbm_firmware.end - lbm_firmware.start);
    const double stack_bytes = number_in(row_of(report, "solve", "stack_bytes"), "max");
    assert_true(stack_bytes > 0);
    assert_between(number_in(row_of(report, "", "core_bytes"), "max"),
                   code_bytes + stack_bytes + 26 * 26 * 9 * 4, 32768);
}

/* Or a host that looks late would time only the last of the steps. */
TEST(cores_take_no_step_until_the_host_has_read_its_clock)
{
    need_riscv();
    struct qemu qemu;
    assert_true(qemu_open(&qemu));
    struct lbm_mailbox *mailbox = qemu.shared;
    mailbox->problem = (struct lbm_problem){.size = 4, .steps = 1, .omega = 1, .threads = 2};
    assert_true(qemu_start(&qemu, &lbm_firmware, 2, QEMU_HOST_CLOCK));
    while (__atomic_load_n(&mailbox->progress, __ATOMIC_ACQUIRE) < 2) {
        assert_int_equal(qemu_poll(&qemu), QEMU_RUNNING);
        usleep(1000);
    }
    usleep(50000);
    assert_int_equal(__atomic_load_n(&mailbox->progress, __ATOMIC_ACQUIRE), 2);
    qemu_close(&qemu);
}

TEST(riscv_cores_agree_with_the_host_to_the_bit)
{
    need_riscv();
    assert_schedules_agree("--size 52 --steps 70", "--device riscv");
    assert_schedules_agree("--size 20 --steps 45", "--device riscv --threads 9");
}

TEST(a_missing_qemu_says_what_to_install)
{
    need_firmware();
    const struct outcome run = run_under(NULL);
    assert_contains(run.err, "qemu-system-misc");
    assert_int_equal(run.status, 2);
}

TEST(a_build_without_firmware_says_what_to_install)
{
    if (lbm_firmware.start != lbm_firmware.end)
        test_skip("this build had a RISC-V compiler");
    const struct outcome run = shell(ONCE "--device riscv");
    assert_contains(run.err, "gcc-riscv64-unknown-elf");
    assert_int_equal(run.status, 2);
}

TEST(a_qemu_that_dies_fails_the_check)
{
    need_firmware();
    const struct outcome run = run_under("exit 7");
    assert_contains(run.err, "ended early, with status 7");
    assert_int_equal(run.status, 1);
}

TEST(cores_that_never_start_are_named_after_the_time_out)
{
    need_firmware();
    const struct outcome run = run_under("exec /bin/sleep 100");
    assert_contains(run.err, "the cores fell silent");
    assert_contains(text_of("%s%s", run.out, run.err), "never started");
    assert_int_equal(run.status, 1);
}
