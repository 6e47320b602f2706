/* What `run` and `sweep` make of a launch that has ended. */
#include "support/test.h"

#include <stdlib.h>

TEST(a_launch_around_an_emulated_one_is_labelled)
{
    shell_ok("lapwing sweep -o s -q -n 1 -- lapwing run -o inner -- lapwing run -o innermost "
             "dpu_unaware");
    assert_true(has_flag(row_of(report_of("s"), "", "time"), "emulated"));
    assert_int_equal(count_warnings(report_of("s"), NULL), 0);
    shell_ok("lapwing run -o plain -- lapwing run -o inner true");
    assert_false(has_flag(row_of(report_of("plain"), "", "time"), "emulated"));
}

TEST(a_command_without_dpu_calls_is_told_so)
{
    static const char *const commands[] = {"run", "sweep -n 1"};
    const char *warning = "made no DPU call";
    setenv("ASAN_OPTIONS",
           text_of("%s:verify_asan_link_order=0",
                   getenv("ASAN_OPTIONS") ? getenv("ASAN_OPTIONS") : ""),
           1);
    for (int i = 0; i < 2; i++) {
        assert_contains(shell_ok("lapwing %s --dpu -o a%d act begin own pop", commands[i], i).err,
                        warning);
        assert_lacks(shell_ok("lapwing %s --dpu -o b%d dpu_unaware", commands[i], i).err, warning);
    }
    assert_lacks(shell_ok("lapwing run --dpu -o outer lapwing run -o inner dpu_unaware").err,
                 warning);
}
