/* The warnings that something other than the program may have changed. */
#include "support/test.h"

#define SWEEP "lapwing sweep -q -n 5 "

static size_t doubts(const char *arguments, const char *code)
{
    return count_warnings(parse_json(shell("lapwing compare -f json %s", arguments).out), code);
}

/* A launch's start is kept in whole seconds. */
TEST(a_change_between_sides_that_ran_in_turn_may_be_drift)
{
    shell_ok(SWEEP "-o base -- echo '[::] A | | time_us=10' && sleep 1.1");
    shell_ok(SWEEP "-o new -- echo '[::] A | | time_us=20'");
    shell_ok(SWEEP "-o same -- echo '[::] A | | time_us=10'");
    shell_ok(SWEEP "-o both -p t=10,20 -- echo '[::] A | | time_us={t}'");
    assert_int_equal(doubts("base new", "not-interleaved"), 1);
    assert_int_equal(doubts("new base", "not-interleaved"), 1);
    assert_int_equal(doubts("base same", "not-interleaved"), 0);
    assert_int_equal(doubts("both --across t", "not-interleaved"), 0);
}

TEST(launches_that_a_filter_leaves_out_do_not_interleave_the_sides)
{
    shell_ok(SWEEP "-o base -- echo '[::] A | | time_us=10' && sleep 1.1");
    shell_ok(SWEEP "-o new -- echo '[::] A | | time_us=20'");
    shell_ok(SWEEP "-o base/later -- echo '[::] B | | time_us=10'");
    assert_int_equal(doubts("base new --benchmark A", "not-interleaved"), 1);
}

TEST(sides_from_different_processors_say_so)
{
    write_file("old/proc/cpuinfo", "model name\t: Old Chip\n");
    write_file("young/proc/cpuinfo", "model name\t: Young Chip\n");
    shell_ok("LAPWING_SYSROOT=old " SWEEP "-o base -- echo '[::] A | | time_us=10'");
    shell_ok("LAPWING_SYSROOT=old " SWEEP "-o same -- echo '[::] A | | time_us=10'");
    shell_ok("LAPWING_SYSROOT=young " SWEEP "-o new -- echo '[::] A | | time_us=10'");
    assert_contains(warning_of(parse_json(shell_ok("lapwing compare -f json base new").out),
                               "different-machines"),
                    "processor too: Old Chip against Young Chip");
    assert_int_equal(doubts("base same", "different-machines"), 0);
}
