#include "place.h"

#include "object.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUCKETS = 1021
};

static struct lw_place *buckets[BUCKETS];
static char *(*demangle)(const char *name, char *room, size_t *size, int *status);

void lw_places_prepare(void)
{
    /* A C++ program brings it along. */
    void *found = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    memcpy(&demangle, &found, sizeof found);
}

/* Whether the text ends in that keyword, and not in a name such as "apply_operator". */
static bool ends_in_operator(const char *start, const char *end)
{
    const char *word = end;
    while (word > start && word[-1] != ':')
        word--;
    return end - word == 8 && memcmp(word, "operator", 8) == 0;
}

/* Of what follows the keyword and would pass for brackets or a result: "()", "<<", " new[]". */
static size_t operator_size(const char *text)
{
    if (*text == '(' || *text == '[')
        return text[1] ? 2 : 1;
    return *text == ' ' ? strcspn(text, "(<") : strspn(text, "<>=-");
}

/* Of a method's qualifier, with the space before it. */
static size_t qualifier_size(const char *text)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++) {
        const size_t size = strlen(qualifiers[i]);
        if (strncmp(text, qualifiers[i], size) == 0 && strchr(" :", text[size]))
            return size;
    }
    return 0;
}

/* Anonymous namespaces and lambdas go with their brackets, and leave "::" twice. */
static bool is_spare_colon(const char *start, const char *end, char next)
{
    return next == ':' && (end == start || (end - start >= 2 && memcmp(end - 2, "::", 2) == 0));
}

/* "void ns::f<int>(int) const" becomes "ns::f". Arguments can run to pages. */
static void shorten(char *name)
{
    char *out = name;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        const size_t size = depth == 0 && ends_in_operator(name, out) ? operator_size(at) : 0;
        if (size > 0) {
            memmove(out, at, size);
            out += size;
            at += size - 1;
        } else if (strchr("<([{", *at)) {
            depth++;
        } else if (strchr(">)]}", *at)) {
            depth -= depth > 0;
        } else if (depth == 0 && *at == ' ') {
            if (qualifier_size(at) > 0)
                at += qualifier_size(at) - 1;
            else if (at[1] != '<' && at[1] != '[')
                out = name; /* that was the type of the result */
        } else if (depth == 0 && !is_spare_colon(name, out, *at)) {
            *out++ = *at;
        }
    }
    *out = '\0';
}

static void add_function(struct lw_draft *draft, const char *symbol)
{
    int status;
    char *plain =
        demangle && strncmp(symbol, "_Z", 2) == 0 ? demangle(symbol, NULL, NULL, &status) : NULL;
    if (plain)
        shorten(plain);
    lw_draft_add(draft, plain && *plain ? plain : symbol);
    free(plain);
}

/*
 * Clang names the body of a region or task by a number that edits move: ".omp_outlined..42", or in
 * later versions "solve.omp_outlined.42".
 */
static bool is_outlined(const char *symbol)
{
    return symbol[0] == '.' || strstr(symbol, ".omp_outlined");
}

static const char *describe(struct lw_draft *draft, struct lw_whereabouts where)
{
    char number[32];
    lw_draft_add(draft, "omp parallel ");
    const bool is_named = !where.line.file || !where.symbol || !is_outlined(where.symbol);
    if (is_named)
        add_function(draft, where.symbol ? where.symbol : where.object);
    if (where.line.file) {
        snprintf(number, sizeof number, ":%" PRIu64 ")", where.line.number);
        lw_draft_add(draft, is_named ? " (" : "(");
        lw_draft_add(draft, where.line.file);
    } else {
        snprintf(number, sizeof number, "+%#" PRIx64, where.offset + 1);
    }
    return lw_draft_add(draft, number);
}

/* Makes the place, or brings a `known` one up to date. */
__attribute__((noinline)) static const struct lw_place *
look_up(struct lw_place **bucket, struct lw_place *known, const void *address)
{
    const int saved_errno = errno;
    const uint64_t unloads = lw_object_unloads();
    /* The call may be the last instruction of its line, or of its function. */
    const struct lw_whereabouts where = lw_object_locate((uintptr_t)address - 1);
    const bool is_in_runtime =
        strncmp(where.object, "libomp.", 7) == 0 || strncmp(where.object, "libiomp5.", 9) == 0;
    struct lw_draft draft;
    draft.size = 0;
    struct lw_label *label = lw_label(describe(&draft, where));
    struct lw_place *place = !label ? NULL : known ? known : malloc(sizeof *place);
    lw_layer_lock();
    if (place && !known) {
        *place =
            (struct lw_place){label, is_in_runtime, where.is_in_program, address, unloads, *bucket};
        __atomic_store_n(bucket, place, __ATOMIC_RELEASE);
    } else if (place) {
        /* No thread can be using the label of code that has gone. */
        if (place->label != label) {
            place->label = label;
            place->is_in_runtime = is_in_runtime;
        }
        __atomic_store_n(&place->unloads, unloads, __ATOMIC_RELEASE);
    }
    lw_layer_unlock();
    errno = saved_errno;
    return place;
}

const struct lw_place *lw_place_of(const void *return_address)
{
    struct lw_place **bucket = &buckets[(uintptr_t)return_address % BUCKETS];
    struct lw_place *place = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    while (place && place->address != return_address)
        place = place->next;
    if (place && (place->is_in_program ||
                  __atomic_load_n(&place->unloads, __ATOMIC_ACQUIRE) == lw_object_unloads()))
        return place;
    return look_up(bucket, place, return_address);
}
