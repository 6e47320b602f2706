#include "analysis/compare/change.h"
#include "analysis/student.h"
#include "base/intern.h"
#include "support/test.h"

#include <math.h>

enum {
    MOST = 32
};

static struct lw_change change_of(const double *base, const double *next, size_t count,
                                  bool in_rounds)
{
    struct lw_observation from[MOST], to[MOST];
    for (uint32_t i = 0; i < count; i++) {
        from[i] = (struct lw_observation){base[i], in_rounds ? i : LW_NO_ID};
        to[count - 1 - i] = (struct lw_observation){next[i], in_rounds ? i : LW_NO_ID};
    }
    return lw_change_between((struct lw_observations){from, count},
                             (struct lw_observations){to, count});
}

TEST(students_bounds_are_those_of_the_printed_tables)
{
    assert_near(lw_student_bound(0.05, 1), 12.706, 1e-4);
    assert_near(lw_student_bound(0.05, 10), 2.228, 1e-4);
    assert_near(lw_student_bound(0.01, 5), 4.032, 1e-4);
    assert_near(lw_student_bound(0.001, 30), 3.646, 1e-4);
    assert_near(lw_student_bound(0.05, 1e6), 1.960, 1e-4);
    /* With two degrees of freedom there is a closed form. */
    assert_near(lw_student_bound(1e-6, 2), (1 - 1e-6) * sqrt(2 / (1e-6 * (2 - 1e-6))), 1e-8);
}

/* Trimmed, 1 2 3 4 100 has the mean 3. Winsorised to 2 2 3 4 4 its squares are 4, over 3 × 2. */
TEST(the_error_is_yuens_as_worked_by_hand)
{
    const struct lw_change change =
        change_of((double[]){exp(1), exp(2), exp(3), exp(4), exp(100)},
                  (double[]){exp(-50), exp(3), exp(4), exp(5), exp(6)}, 5, false);
    assert_near(change.fraction, exp(1) - 1, 1e-12);
    assert_near(change.error, sqrt(4.0 / 6 + 4.0 / 6), 1e-12);
    assert_int_equal(change.freedom, 4);
}

TEST(rounds_cancel_a_drift_that_both_sides_share)
{
    double base[12], next[12];
    for (int i = 0; i < 12; i++) {
        base[i] = 1 + i;
        next[i] = base[i] * 1.1;
    }
    const struct lw_change paired = change_of(base, next, 12, true),
                           apart = change_of(base, next, 12, false);
    assert_true(paired.is_paired);
    assert_near(lw_change_at(&paired, -3), 0.1, 1e-9);
    assert_true(lw_change_at(&apart, -2) < 0);
}

TEST(a_coarse_clock_does_not_make_a_change_certain)
{
    const struct lw_change change =
        change_of((double[]){1, 1, 1, 1, 2}, (double[]){1, 2, 2, 2, 2}, 5, false);
    assert_true(change.error > 0.1);
}
