/* Kokkos regions, sections, kernels and deep copies as phases. */
#include "interface.h"

#include <lapwing/layer.h>
#include <lapwing/markers.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    char regions, kernels, copies, fences;
} tracks;

/* Kokkos before 3.4 does not ask, and always fences. */
static bool is_fenced = true;
static bool has_queued_kernels;

static const char *or_else(const char *name, const char *other)
{
    return name && *name ? name : other;
}

/* Fences round every kernel would take the overlap out of the program that is being measured. */
void kokkosp_request_tool_settings(uint32_t count, struct lw_kokkos_settings *settings)
{
    (void)count;
    is_fenced = strcmp(or_else(getenv("LAPWING_KOKKOS_FENCE"), "0"), "0") != 0;
    settings->requires_global_fencing = is_fenced;
}

void kokkosp_push_profile_region(const char *name)
{
    lw_marker_push(&tracks.regions, NULL, or_else(name, "(unnamed)"), 0);
}

void kokkosp_pop_profile_region(void)
{
    if (!lw_marker_pop(&tracks.regions))
        lw_layer_warn("stray-marker",
                      "a Kokkos popRegion is ignored: its thread has no open region");
}

/* Kokkos copies by a kernel where a view has gaps, or the layouts differ. It tells no more. */
static void check_for_strides(const char *name)
{
    static const char copier[] = "Kokkos::ViewCopy";
    if (name && strncmp(name, copier, sizeof copier - 1) == 0 &&
        lw_marker_depth(&tracks.copies) > 0)
        lw_layer_warn("strided-copy",
                      "a deep_copy with a Kokkos::ViewCopy inside may be of a strided view; its "
                      "bytes then include the source's gaps, and its throughput is too high");
}

static void begin_kernel(const char *name, uint32_t device, uint64_t *id)
{
    const uint32_t type = device >> LW_KOKKOS_TYPE_SHIFT;
    const bool is_queued = !is_fenced && type != LW_KOKKOS_SERIAL && type != LW_KOKKOS_OPENMP &&
                           type != LW_KOKKOS_THREADS;
    if (is_queued && !__atomic_exchange_n(&has_queued_kernels, true, __ATOMIC_RELAXED))
        lw_layer_warn("launch-times",
                      "the times of Kokkos kernels on a device are those of their launches; "
                      "LAPWING_KOKKOS_FENCE=1 waits for each kernel, at the cost of their overlap");
    check_for_strides(name);
    *id = 0;
    lw_marker_push(&tracks.kernels, NULL, or_else(name, "(unnamed)"), 0);
}

static void end_kernel(uint64_t id)
{
    (void)id;
    lw_marker_pop(&tracks.kernels);
}

#define SAME_AS(function) __attribute__((alias(#function)))
void kokkosp_begin_parallel_for(const char *, uint32_t, uint64_t *) SAME_AS(begin_kernel);
void kokkosp_begin_parallel_reduce(const char *, uint32_t, uint64_t *) SAME_AS(begin_kernel);
void kokkosp_begin_parallel_scan(const char *, uint32_t, uint64_t *) SAME_AS(begin_kernel);
void kokkosp_end_parallel_for(uint64_t) SAME_AS(end_kernel);
void kokkosp_end_parallel_reduce(uint64_t) SAME_AS(end_kernel);
void kokkosp_end_parallel_scan(uint64_t) SAME_AS(end_kernel);

/* The time of queued kernels shows up in fences. Without such kernels they are only noise. */
void kokkosp_begin_fence(const char *name, uint32_t device, uint64_t *id)
{
    static uint32_t site;
    (void)name;
    (void)device;
    *id = __atomic_load_n(&has_queued_kernels, __ATOMIC_RELAXED);
    if (*id)
        lw_marker_push(&tracks.fences, &site, "fence", LW_MARKER_WAITING);
}

void kokkosp_end_fence(uint64_t id)
{
    if (id)
        lw_marker_pop(&tracks.fences);
}

/* A view need not have a label, and a space's name need not end within its array. */
static const char *add_view(struct lw_draft *draft, const char *name, struct lw_kokkos_space *space)
{
    space->name[sizeof space->name - 1] = '\0';
    return lw_draft_add(draft, or_else(name, space->name));
}

void kokkosp_begin_deep_copy(struct lw_kokkos_space to_space, const char *to_name, const void *to,
                             struct lw_kokkos_space from_space, const char *from_name,
                             const void *from, uint64_t size_bytes)
{
    struct lw_draft draft;
    draft.size = 0;
    lw_draft_add(&draft, "deep_copy ");
    add_view(&draft, from_name, &from_space);
    lw_draft_add(&draft, " to ");
    lw_marker_push(&tracks.copies, NULL, add_view(&draft, to_name, &to_space), 0);
    /* On a host back end a view is its own mirror, and Kokkos copies nothing. */
    if (to != from)
        lw_marker_bytes(size_bytes);
}

void kokkosp_end_deep_copy(void)
{
    lw_marker_pop(&tracks.copies);
}

/* Sections may overlap, so each is a track. Those of one name are one, and need no destroying. */
void kokkosp_create_profile_section(const char *name, uint32_t *id)
{
    const struct lw_label *label = lw_label(or_else(name, "(unnamed)"));
    *id = label ? label->number : 0;
}

void kokkosp_start_profile_section(uint32_t id)
{
    struct lw_label *label = lw_label_numbered(id);
    if (label)
        lw_marker_push(label, &label->site, label->text, 0);
}

void kokkosp_stop_profile_section(uint32_t id)
{
    const struct lw_label *label = lw_label_numbered(id);
    if (label && !lw_marker_pop(label))
        lw_layer_warn("stray-marker",
                      "the stop of a Kokkos section is ignored: its thread has not started it");
}
