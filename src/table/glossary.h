/* What a stream's numbers stand for. Most count up from 0, but they are sparse after a fork. */
#ifndef LW_TABLE_GLOSSARY_H
#define LW_TABLE_GLOSSARY_H

#include "base/intern.h"

enum lw_term {
    LW_TERM_PHASE,
    LW_TERM_METRIC,
    LW_TERM_LOCATION,
    LW_TERM_REASON,
    LW_TERM_CONTEXT,
    LW_TERM_OUTSIDE, /* the pass of a set of parameters */
    LW_TERM_SLOT,
    LW_TERM_SUCCESSOR, /* a thread, for the first of those that it follows */
    LW_TERMS
};

struct lw_meaning {
    uint32_t id;
    uint32_t depth;        /* of a phase */
    uint64_t epoch, calls; /* of a slot */
};

/* All zeroes is empty. */
struct lw_glossary {
    LW_ARRAY(uint32_t) dense[LW_TERMS]; /* by number: 1 + the place of its meaning, or 0 */
    struct lw_intern sparse;
    LW_ARRAY(uint32_t) sparse_places;
    LW_ARRAY(struct lw_meaning) meanings;
};

struct lw_meaning *lw_glossary_find_sparse(const struct lw_glossary *glossary, enum lw_term term,
                                           uint64_t number);

/* NULL if the number has no meaning. Valid until the next definition. */
static inline struct lw_meaning *lw_glossary_find(const struct lw_glossary *glossary,
                                                  enum lw_term term, uint64_t number)
{
    if (number < glossary->dense[term].count && glossary->dense[term].items[number] != 0)
        return &glossary->meanings.items[glossary->dense[term].items[number] - 1];
    return glossary->sparse_places.count > 0 ? lw_glossary_find_sparse(glossary, term, number)
                                             : NULL;
}

/* False if the number has a meaning already. */
bool lw_glossary_define(struct lw_glossary *glossary, enum lw_term term, uint64_t number,
                        struct lw_meaning meaning);
void lw_glossary_free(struct lw_glossary *glossary);

#endif
