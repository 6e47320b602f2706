#include "cli/markers.h"

#include "base/file.h"
#include "cli/command.h"
#include "cli/helpers.h"
#include "cli/ranks.h"
#include "counters/keep.h"
#include "counters/sysfs.h"
#include "record/trial.h"

#include <stdlib.h>

#define VARIABLE "LAPWING_MARKERS"
#define PREFIX "liblapwing-"
#define ON_LLVM "run it on LLVM's: lapwing run -- env LD_PRELOAD=libomp.so.5 ./program"

enum {
    NVTX = 1 << 0,
    KOKKOS = 1 << 1,
    OPENMP = 1 << 2,
    OLD_KOKKOS = 1 << 3,
    UNNAMED = 1 << 4, /* the user did not ask for any tool in particular */
    ALL = NVTX | KOKKOS | OPENMP | UNNAMED,

    MOST_CACHE_BYTES = 4 << 20,
    HEAD_BYTES = 1 << 20 /* of a program, which has the names of its libraries at the start */
};

static const struct {
    const char *name;
    unsigned bits;
} choices[] = {{"nvtx", NVTX},     {"kokkos", KOKKOS}, {"old-kokkos", KOKKOS | OLD_KOKKOS},
               {"openmp", OPENMP}, {"all", ALL},       {"none", 0}};

static const struct tool {
    unsigned bit;
    const char *name, *markers;
    const char *variable, *old_variable; /* each names the library that the tool is to load */
    const char *separators;              /* of a list in them */
    const char *option;                  /* of the program, that does the same */
} tools[] = {
    {NVTX, "nvtx", "NVTX ranges",
     sizeof(void *) == 8 ? "NVTX_INJECTION64_PATH" : "NVTX_INJECTION32_PATH", NULL, "", NULL},
    {KOKKOS, "kokkos", "Kokkos regions and kernels", "KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY",
     ";", "--kokkos-tools-lib"},
    {OPENMP, "openmp", "OpenMP regions and barriers", "OMP_TOOL_LIBRARIES", NULL, ":", NULL}};

static unsigned parse(const char *source, const char *list)
{
    unsigned bits = 0;
    struct lw_span rest = lw_span(list);
    do {
        const struct lw_span word = lw_span_trim(lw_span_split(&rest, ','));
        bits |=
            choices[lw_option_choice(source, word, choices, LW_COUNT_OF(choices), sizeof *choices)]
                .bits;
    } while (rest.size > 0);
    return bits;
}

void lw_markers_option(const char *list)
{
    parse("--markers", list);
    setenv(VARIABLE, list, 1);
}

static unsigned chosen(void)
{
    const char *list = getenv(VARIABLE);
    return list && *list ? parse(VARIABLE, list) : ALL;
}

static const char *file_of(const struct tool *tool)
{
    return lw_keep(PREFIX "%s.so", tool->name);
}

/* An outer `lapwing run` or sweep may have set the variable. */
static bool names_another(const struct tool *tool, const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value && *value &&
           (strpbrk(value, tool->separators) || strcmp(basename(value), file_of(tool)) != 0);
}

/* Gives the layer's path as its text, or what is in the way, with a cure. */
static struct lw_diagnosis find_layer(const struct tool *tool, char *const *arguments)
{
    const char *rival = names_another(tool, tool->variable)       ? tool->variable
                        : names_another(tool, tool->old_variable) ? tool->old_variable
                                                                  : NULL;
    if (rival)
        return (struct lw_diagnosis){.text = lw_keep("%s names another tool", rival),
                                     .cure = lw_keep("unset %s", rival)};
    for (; tool->option && *arguments; arguments++)
        if (strstr(*arguments, tool->option))
            return (struct lw_diagnosis){.text = "the command names another tool",
                                         .cure = "leave that option out"};
    const char *setting = tool->bit == OPENMP ? getenv("OMP_TOOL") : NULL;
    if (setting && strcasecmp(setting, "disabled") == 0)
        return (struct lw_diagnosis){.text = "OMP_TOOL is disabled", .cure = "unset OMP_TOOL"};

    struct lw_buffer place = {0};
    lw_helper_add_path(&place, file_of(tool));
    char *path = realpath(place.data, NULL);
    struct lw_diagnosis finding = {.text = lw_keep("%s", path ? path : place.data)};
    if (!path)
        finding = (struct lw_diagnosis){.text = lw_keep("%s is missing", finding.text),
                                        .cure = "install Lapwing again"};
    else if (strpbrk(path, tool->separators))
        finding = (struct lw_diagnosis){
            .text = lw_keep("%s cannot hold %s", tool->variable, path),
            .cure = lw_keep("move Lapwing to a path without \"%s\"", tool->separators)};
    free(path);
    lw_buffer_free(&place);
    return finding;
}

/* Whether the start of a file holds `stem`, followed by one of the endings, which end in NULL. */
static bool mentions(const char *path, size_t limit_bytes, const char *stem,
                     const char *const *endings)
{
    struct lw_buffer content = {0};
    bool found = false;
    lw_file_read(path, limit_bytes, &content);
    struct lw_span rest = lw_buffer_span(&content);
    for (const char *at; !found && (at = memmem(rest.data, rest.size, stem, strlen(stem)));) {
        rest = lw_span_after(rest, (size_t)(at - rest.data) + strlen(stem));
        for (const char *const *ending = endings; *ending; ending++)
            found |= lw_span_starts_with(rest, *ending);
    }
    lw_buffer_free(&content);
    return found;
}

static bool system_has(const char *stem, const char *const *endings)
{
    return mentions(lw_sysfs_path("/etc/ld.so.cache"), MOST_CACHE_BYTES, stem, endings);
}

/*
 * Kokkos up to 3.6, which Trilinos up to 13 holds, reads only the old variable. Later ones complain
 * of it, and abort if a script then sets the new one to another tool.
 */
static bool needs_old_variable(unsigned bits, const char *program)
{
    static const char stem[] = "kokkoscore.so.";
    static const char *const versions[] = {"12",  "13",  "3.0", "3.1", "3.2",
                                           "3.3", "3.4", "3.5", "3.6", NULL};
    return (bits & OLD_KOKKOS) || system_has(stem, versions) ||
           (program && mentions(program, HEAD_BYTES, stem, versions));
}

static void set(const struct tool *tool, const char *variable, const char *path)
{
    if (path)
        setenv(variable, path, 1);
    else if (variable && !names_another(tool, variable))
        unsetenv(variable);
}

static bool runs_on_libgomp(const char *program)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return program && !(preloaded && strstr(preloaded, "omp")) &&
           mentions(program, HEAD_BYTES, "libgomp.so.", (const char *const[]){"1", NULL});
}

void lw_markers_prepare(const char *program, char *const *arguments)
{
    const unsigned bits = chosen();
    /* Under a sweep, that has spoken already. */
    const bool speaks = lw_ranks_speaks() && !getenv(LW_ROUND_VARIABLE);
    for (const struct tool *tool = tools; tool < tools + LW_COUNT_OF(tools); tool++) {
        const struct lw_diagnosis layer =
            bits & tool->bit ? find_layer(tool, arguments) : (struct lw_diagnosis){0};
        if (layer.cure && speaks)
            lw_say("%s are not recorded, since %s; %s, or choose others with --markers",
                   tool->markers, layer.text, layer.cure);
        const char *path = layer.cure ? NULL : layer.text;
        set(tool, tool->variable, path);
        set(tool, tool->old_variable,
            path && tool->old_variable && needs_old_variable(bits, program) ? path : NULL);
    }
    if (speaks && (bits & OPENMP) && !(bits & UNNAMED) && runs_on_libgomp(program))
        lw_say("warning: %s uses GCC's OpenMP runtime, which reports no regions; " ON_LLVM,
               program);
}

static const char *remark(const struct tool *tool)
{
    if (tool->bit == NVTX)
        return "with the host's times";
    if (tool->bit == KOKKOS)
        return needs_old_variable(chosen(), NULL) ? "also from Kokkos before 3.7"
                                                  : "before Kokkos 3.7 with --markers old-kokkos";
    return system_has("lib", (const char *const[]){"omp.so", "iomp5.so", NULL})
               ? "on LLVM's runtime; GCC's programs need LD_PRELOAD=libomp.so.5"
               : "on LLVM's runtime, which is not among the system's libraries; not on GCC's";
}

void lw_markers_check(struct lw_diagnoses *diagnoses)
{
    for (const struct tool *tool = tools; tool < tools + LW_COUNT_OF(tools); tool++) {
        struct lw_diagnosis finding = find_layer(tool, (char *const[]){NULL});
        if (!(chosen() & tool->bit))
            finding = (struct lw_diagnosis){.text = VARIABLE " turns them off"};
        else if (finding.cure)
            finding.text = lw_keep("they are not recorded, since %s", finding.text);
        else
            finding.text = lw_keep("they are recorded, %s", remark(tool));
        finding.check = lw_keep("%s markers", tool->name);
        (void)lw_array_push(diagnoses, finding);
    }
}
