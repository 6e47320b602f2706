#include "job.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct mpi *all_mpis(void)
{
    static const struct mpi built[] = {TEST_MPIS{0}};
    static struct mpi usable[sizeof built / sizeof *built];
    if (!getenv("LAPWING_TEST_SANITIZED_MPI"))
        need_plain_build("the MPI libraries are not built with sanitizers");
    size_t count = 0;
    for (const struct mpi *mpi = built; mpi->family; mpi++)
        if (access(mpi->launcher, X_OK) == 0)
            usable[count++] = *mpi;
    if (count == 0)
        test_skip("no MPI was found");
    return usable;
}

const struct mpi *need_mpi(const char *family)
{
    for (const struct mpi *mpi = all_mpis(); mpi->family; mpi++)
        if (strcmp(mpi->family, family) == 0)
            return mpi;
    test_skip(text_of("%s was not found", family));
}

void need_nodes(void)
{
    if (shell("PATH=$PATH:/usr/sbin:/sbin unshare --map-root-user --net --mount --pid --fork "
              "--mount-proc ip link add name one type veth peer name two")
            .status != 0)
        test_skip("network namespaces with veth links cannot be made here");
}

/*
 * Over TCP, MPICH 4.0 hangs at the end of about one job in 25, also without a profiler. So its job
 * is started again after a time-out, and only a hang that comes every time fails the test.
 */
void run_on_nodes(const struct mpi *mpi, int nodes, int ranks_per_node, const char *arguments)
{
    need_nodes();
    const bool may_hang = strcmp(mpi->family, "mpich") == 0;
    const char *line =
        text_of("rm -rf study; timeout -s KILL %d " TEST_SOURCE_DIR "/tests/mpi/on-nodes %s %d %d "
                "\"$(command -v lapwing)\" run --mpi -q -o \"$PWD/study\" %s",
                may_hang ? 20 : 80, mpi->launcher, nodes, ranks_per_node, arguments);
    for (int attempt = 0; may_hang && attempt < 4; attempt++) {
        const struct outcome outcome = shell("%s", line);
        if (outcome.status == 0)
            return;
        if (outcome.status != 128 + SIGKILL)
            test_fail("`%s` gave status %d:\n%s", line, outcome.status, outcome.err);
    }
    shell_ok("%s", line);
}

bool begin_turn(const struct mpi *mpi)
{
    if (!mpi->family)
        return false;
    printf("With %s:\n", mpi->family);
    shell_ok("rm -rf study");
    return true;
}

const char *launcher_of(const struct mpi *mpi)
{
    const bool is_open_mpi = strcmp(mpi->family, "openmpi") == 0;
    /* From version 5 on, its launcher refuses the loopback interface where there is another. */
    const bool needs_namespace =
        is_open_mpi && shell("%s --version | grep -q ') [1-4][.]'", mpi->launcher).status != 0;
    return text_of("timeout -k 5 60 %s%s %s",
                   needs_namespace ? TEST_SOURCE_DIR "/tests/mpi/on-loopback " : "", mpi->launcher,
                   is_open_mpi ? "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
                                 "--mca btl self,vader --mca osc sm --mca mpi_yield_when_idle 1 "
                                 "--mca oob_tcp_if_include lo"
                               : "-localhost 127.0.0.1 -genv UCX_TLS self,sm");
}

struct outcome play(const struct mpi *mpi, int ranks, const char *options, const char *steps)
{
    const struct outcome outcome = shell("%s -n %d " RUN "%s -- play_%s %s", launcher_of(mpi),
                                         ranks, options, mpi->family, steps);
    /* A launcher that kills its ranks does not wait for their supervisors to salvage them. */
    if (outcome.status != 0)
        shell_ok("for i in $(seq 600); do find /proc/[0-9]*/fd -lname \"$PWD/study/*\" 2>/dev/null "
                 "| grep -q . || exit 0; sleep 0.05; done; false");
    return outcome;
}

json_t *report_of_play(const struct mpi *mpi, int ranks, const char *options, const char *steps)
{
    const struct outcome outcome = play(mpi, ranks, text_of("-q %s", options), steps);
    if (outcome.status != 0 || strcmp(outcome.out, "done\n") != 0)
        test_fail("`%s` gave status %d:\n%s%s", steps, outcome.status, outcome.out, outcome.err);
    return report_of("study");
}

double calls_of(const json_t *report, const char *phase)
{
    return figure_of(report, phase, "time", "calls");
}

json_t *profile_list(const json_t *report, const char *list)
{
    const json_t *profiles = json_object_get(report, "mpi");
    assert_int_equal(json_array_size(profiles), 1);
    return json_object_get(json_array_get(profiles, 0), list);
}

static bool has(const json_t *item, const char *key, const char *name)
{
    const char *value = json_string_value(json_object_get(item, key));
    return value && name ? strcmp(value, name) == 0 : value == name;
}

json_t *profile_item(const json_t *report, const char *list, const char *key, const char *name)
{
    const json_t *items = profile_list(report, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (has(json_array_get(items, i), key, name))
            return json_array_get(items, i);
    test_fail("no %s is %s in %s", key, name ? name : "null", json_text(items));
}

double link_bytes(const json_t *report, const char *region, const char *node, const char *link,
                  const char *direction)
{
    const json_t *items = profile_list(report, "links");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (has(item, "region", region) && (!node || has(item, "node", node)) &&
            has(item, "link", link))
            return number_in(item, direction);
    }
    test_fail("no link %s in %s", link, json_text(items));
}
