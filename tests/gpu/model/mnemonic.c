/* The first word of an instruction: its operation, and the modifiers after it. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

#define AS_WORD(name) #name,

static const char *const operations[] = {OPERATIONS(AS_WORD) NULL};
static const char *const spaces[] = {SPACES(AS_WORD) NULL};
static const char *const relations[] = {RELATIONS(AS_WORD) NULL};
static const char *const polls[] = {"volatile", "acquire", "relaxed", NULL};
/* What the model does anyway, and orders that are weaker than its own. */
static const char *const defaults[] = {"lo",      "wide",    "rn",  "down", "sync", "uni",
                                       "aligned", "nc",      "cta", "gpu",  "gl",   "sys",
                                       "release", "acq_rel", "sc",  NULL};

static int index_in(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

struct type type_named(const char *word)
{
    static const char *const widths[] = {"8", "16", "32", "64", NULL};
    if (strcmp(word, "pred") == 0)
        return (struct type){'b', 1};
    const int width = *word && strchr("busf", *word) ? index_in(widths, word + 1) : -1;
    return width < 0 ? (struct type){0} : (struct type){*word, 8 << width};
}

static bool take_modifier(struct instruction *instruction, const char *word)
{
    const struct type type = type_named(word);
    if (type.kind)
        *(instruction->type.kind ? &instruction->source_type : &instruction->type) = type;
    else if (index_in(spaces, word) >= 0)
        instruction->space = index_in(spaces, word);
    else if (instruction->operation == OP_setp && index_in(relations, word) >= 0)
        instruction->relation = index_in(relations, word);
    else if (instruction->operation == OP_atom && index_in(operations, word) >= 0)
        instruction->atomic_operation = index_in(operations, word);
    else if (strcmp(word, "v2") == 0 || strcmp(word, "v4") == 0)
        instruction->vector_length = word[1] - '0';
    else if (strcmp(word, "warp") == 0)
        instruction->is_warp = true;
    else if (strcmp(word, "to") == 0)
        instruction->is_from_generic = true;
    else if (index_in(polls, word) >= 0)
        instruction->may_be_spinning = true;
    else /* for setp, lo is another relation */
        return instruction->operation != OP_setp && index_in(defaults, word) >= 0;
    return true;
}

void instruction_decode(struct instruction *instruction, const char *mnemonic)
{
    char *copy = strdup(mnemonic), *rest = copy;
    const int operation = index_in(operations, strsep(&rest, "."));
    bool is_known = operation >= 0;
    instruction->operation = operation;
    instruction->vector_length = 1;
    while (is_known && rest)
        is_known = take_modifier(instruction, strsep(&rest, "."));
    free(copy);
    if (!is_known)
        model_fail("it lacks the instruction %s; add that to tests/gpu/model", mnemonic);
}
