/* The stored ABI, and that its check notices what would break a program. */
#include "user.h"

static void need_baseline(void)
{
    need_plain_build("a sanitizer adds symbols");
    need_program("abidw");
    if (sizeof(void *) != 8)
        test_skip("the baseline is that of 64-bit processors");
}

TEST(the_build_keeps_the_stored_abi)
{
    need_baseline();
    assert_contains(shell_ok(SCRIPTS "abi check " TEST_BUILD_DIR).out,
                    "lines of abi/baseline hold");
    assert_lacks(read_file(TEST_SOURCE_DIR "/abi/baseline", NULL), "/");
}

static void edit(const char *file, const char *script)
{
    shell_ok("cp copy/%s before && sed -i '%s' copy/%s && ! cmp -s before copy/%s", file, script,
             file, file);
}

/* Links the library again under the copy's version script, beside that of an earlier version. */
static struct outcome check_copy(void)
{
    shell_ok("mkdir -p built/lib && cp -P $(find " TEST_BUILD_DIR
             "/lib* -name 'liblapwing*.so*') built/lib");
    shell_ok("cp built/lib/liblapwing.so built/lib/liblapwing.so.0.0.1");
    write_file("added.c", "void lw_added(void) {}\n");
    shell_ok(TEST_CC " -shared -fPIC added.c -o $(realpath built/lib/liblapwing.so) "
                     "-Wl,-soname,liblapwing.so.0,--version-script=copy/src/"
                     "lapwing.map,--whole-archive " TEST_BUILD_DIR
                     "/lib/liblapwing.a -Wl,--no-whole-archive");
    return shell("copy/scripts/abi check built");
}

TEST(additions_pass_the_abi_check)
{
    need_baseline();
    copy_sources("copy");
    edit("src/lapwing.map", "s/lw_adopt;/& lw_added;/");
    edit("include/lapwing/collector.h", "s/LW_DEVICE_EMULATED = 1/LW_DEVICE_ADDED = 64, &/");
    edit("include/lapwing/collector.h", "/^struct lw_device_options {/,/^};/ s/^};/int added; };/");
    const struct outcome outcome = check_copy();
    assert_int_equal(outcome.status, 0);
    assert_lacks(outcome.out, " 0 are new");
}

TEST(an_mpi_layer_must_keep_the_wrappers_that_its_header_allows)
{
    need_baseline();
    write_file("built/src/mpi/mpi_mpich.i", "int PMPI_Send(void *);\nint PMPI_Recv(void *);\n");
    write_file("layer.c", "void MPI_Send(void) {}\nvoid mpi_recv_(void) {}\n");
    shell_ok("mkdir built/lib && cp -P $(find " TEST_BUILD_DIR
             "/lib* -name 'liblapwing*.so*' ! -name '*-mpi*') built/lib && " TEST_CC
             " -shared -fPIC layer.c -o built/lib/liblapwing-mpi-mpich.so.0");
    const char *lost = shell(SCRIPTS "abi check built | sed -n 's/^- .* //p' | xargs").out;
    assert_string_equal(lost, "MPI_Recv mpi_recv_f08_ mpi_recv_f08ts_ mpi_send_ mpi_send_f08_ "
                              "mpi_send_f08ts_\n");
}

TEST(removals_and_changes_fail_the_abi_check)
{
    static const struct {
        const char *file, *script, *lost;
    } changes[] = {
        {"src/lapwing.map", "/lw_flush;/d", "symbol liblapwing.so.0 lw_flush@LAPWING_0.1"},
        {"include/lapwing.h", "s/lw_bytes(uint64_t/lw_bytes(uint32_t/",
         "function lw_bytes: void (uint64_t)"},
        {"include/lapwing.h", "s/opaque\\[16\\]/opaque[17]/", "size lw_loop_ 128"},
        {"include/lapwing/collector.h", "s/uint32_t cores;/uint64_t cores;/",
         "member lw_device_options.cores at 16: uint32_t"},
        {"include/lapwing/layout.h", "s/LW_MARK_RAN_OUT_ = 1/LW_MARK_RAN_OUT_ = 4/",
         "constant LW_MARK_RAN_OUT_ 1"},
        {"include/lapwing/layout.h", "s/(sum) << 10/(sum) << 11/", "table lean "},
        {"src/runtime/api.h", "s/void (\\*flush)(void);/void (*added)(void); &/",
         "member lw_api.flush "},
        {"src/dpu/sdk/host/dpu.h", "s/dpu_alloc(uint32_t/dpu_alloc(uint64_t/",
         "function dpu_alloc: "},
        {"src/fortran/phases.inc", "s/subroutine lw_check(passed/&, more/",
         "fortran lw_check requires: passed"},
        {"src/fortran/phases.inc", "s/subroutine lw_value(name/subroutine lw_value(key/",
         "fortran lw_value argument 1: name"},
        {"src/fortran/counters.inc", "s/integer(int64), intent(in), optional/integer, optional/",
         "fortran lw_counters_create takes flags: integer(int64), intent(in)"},
        {"src/fortran/counters.inc", "s/:: counters(:)/:: counters(:, :)/",
         "fortran lw_counters_register takes counters: type(lw_counter_info), intent(in) [:]"},
        {"src/fortran/phases.inc", "s/logical function lw_loop_next/integer function lw_loop_next/",
         "fortran lw_loop_next gives: logical"},
        {"src/fortran/bindings.inc", "s/integer(c_int64_t), intent(out) :: raw/real :: raw/",
         "fortran source_reader takes raw: integer(c_int64_t), intent(out) [*]"},
        {"src/fortran/lapwing.F90", "s/real(real64) :: per_unit/real(real32) :: per_unit/",
         "fortran component lw_counter_info%per_unit at 6: real(real64)"},
    };
    need_baseline();
    copy_sources("copy");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        edit(changes[i].file, changes[i].script);
    const struct outcome outcome = check_copy();
    assert_int_equal(outcome.status, 1);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        assert_contains(outcome.out, text_of("\n- %s", changes[i].lost));
    assert_int_equal(shell("copy/scripts/abi update built").status, 1);
    shell_ok("cmp copy/abi/baseline " TEST_SOURCE_DIR "/abi/baseline");
}
