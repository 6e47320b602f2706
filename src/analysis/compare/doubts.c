#include "analysis/compare/doubts.h"

/* The least and the greatest value of a fact among a side's launches; NULL without any. */
struct extremes {
    const char *least, *greatest;
};

/* The other sides count as one. */
static void find_extremes(const struct lw_table *table, const struct lw_sides *sides,
                          const char *key, struct extremes *base, struct extremes *others)
{
    *base = *others = (struct extremes){0};
    LW_EACH(pass, &table->repetitions) {
        const uint32_t side = lw_side_of(sides, pass);
        const char *value = side == LW_NO_ID || sides->is_witness[pass->case_id]
                                ? NULL
                                : lw_table_fact(table, pass->launch, key);
        struct extremes *seen = side == LW_BASE_SIDE ? base : others;
        if (value && (!seen->least || strcmp(value, seen->least) < 0))
            seen->least = value;
        if (value && (!seen->greatest || strcmp(value, seen->greatest) > 0))
            seen->greatest = value;
    }
}

static bool are_apart(struct extremes a, struct extremes b)
{
    return a.least && b.least &&
           (strcmp(a.greatest, b.least) < 0 || strcmp(b.greatest, a.least) < 0);
}

static void doubt_machines(struct lw_table *table, const struct lw_sides *sides)
{
    static const char *const keys[] = {"processor", "host", "governor"};
    struct extremes base, others;
    for (size_t i = 0; i < LW_COUNT_OF(keys); i++) {
        find_extremes(table, sides, keys[i], &base, &others);
        if (are_apart(base, others)) {
            lw_table_warn(table, "different-machines",
                          "the sides differ in their %s too: %s against %s", keys[i], base.least,
                          others.least);
            return;
        }
    }
}

static void doubt_order(struct lw_table *table, const struct lw_comparison *comparison)
{
    struct extremes base, others;
    find_extremes(table, &comparison->sides, "started", &base, &others);
    if (are_apart(base, others) &&
        comparison->counts[LW_FASTER] + comparison->counts[LW_SLOWER] > 0)
        lw_table_warn(table, "not-interleaved",
                      "one side ran after the other, so a drift of the machine would look like a "
                      "change; to rule that out, sweep both and compare with --across");
}

void lw_doubts_add(struct lw_table *table, const struct lw_comparison *comparison)
{
    doubt_machines(table, &comparison->sides);
    doubt_order(table, comparison);
    bool has_few = false;
    LW_EACH(finding, &comparison->findings) {
        const uint64_t fewer = LW_MIN(finding->base_launches, finding->next_launches);
        has_few |= fewer > 0 && fewer < LW_FEWEST_LAUNCHES;
    }
    if (has_few)
        lw_table_warn(
            table, "few-launches",
            "a verdict needs %d launches a side, since the repetitions of one launch share "
            "its luck; use `lapwing sweep --launches 20`, or a folder with a log for each launch",
            LW_FEWEST_LAUNCHES);
    if (comparison->has_failed_check)
        lw_table_warn(table, "failed-check", "a check failed; `lapwing report` shows where");
}
