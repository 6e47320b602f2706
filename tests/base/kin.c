#include "support/test.h"

#include "base/kin.h"
#include "base/memory.h"

#include <sys/wait.h>
#include <unistd.h>

/* Not this process, for which an emulator may make up the file. */
TEST(a_child_has_its_parent_and_group_until_it_is_reaped)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(0);
    struct lw_kin kin;
    assert_true(lw_kin_read(child, &kin));
    assert_int_equal(kin.parent, getpid());
    assert_int_equal(kin.group, getpgrp());
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_false(lw_kin_read(child, &kin));
}

TEST(a_name_does_not_pass_for_the_fields_behind_it)
{
    struct lw_kin kin;
    assert_true(lw_kin_parse(lw_span("4711 (a) R 1 1\n() S 4700 4650 4600 0"), &kin));
    assert_int_equal(kin.parent, 4700);
    assert_int_equal(kin.group, 4650);
}

TEST(a_cut_line_or_a_reaped_process_has_no_kin)
{
    static const char *const lines[] = {"",
                                        "7 (sh",
                                        "7 (sh)",
                                        "7 (sh) S ",
                                        "7 (sh) S 1",
                                        "7 (sh) X 0 -1 -1",
                                        "7 (sh) S 2147483648 1"};
    for (size_t i = 0; i < LW_COUNT_OF(lines); i++)
        assert_false(lw_kin_parse(lw_span(lines[i]), &(struct lw_kin){0}));
}
