#include "help.h"

#include <stdlib.h>

#define SOURCE PROGRAMS "openmp.c"

static void need_llvm(void)
{
    need_plain_build("the OpenMP runtime is not built with sanitizers");
    need_program("clang");
    if (shell("echo '#include <omp.h>' | clang -fopenmp -E - >/dev/null").status != 0)
        test_skip("LLVM's OpenMP runtime was not found");
    setenv("KMP_WARNINGS", "0", 1); /* of more teams than processors */
}

static void compile(const char *compiler)
{
    need_llvm();
    shell_ok("%s -O1 -fopenmp " SOURCE " -o app" WITH_LAPWING, compiler);
}

static const char *region_at(const char *function, const char *comment)
{
    const char *line = shell_ok("grep -n '/. %s ./' " SOURCE, comment).out;
    return text_of("omp parallel %s (openmp.c:%ld)", function, strtol(line, NULL, 10));
}

/* The one outermost region. */
static const char *only_region(const json_t *report)
{
    const char *found = NULL;
    size_t i;
    const json_t *row;
    json_array_foreach(json_object_get(report, "rows"), i, row) {
        const json_t *phase = json_object_get(row, "phase");
        if (json_array_size(phase) == 1) {
            assert_null(found);
            found = json_string_value(json_array_get(phase, 0));
        }
    }
    assert_non_null(found);
    return found;
}

static const char *barrier_in(const char *region)
{
    return text_of("%s/omp barrier", region);
}

TEST(regions_and_barriers_are_counted_in_every_thread)
{
    compile("clang -g -DLAPWING_DISABLE");
    json_t *report = measure("./app plain");
    const char *region = region_at("stencil", "STENCIL");
    assert_real(calls_of(report, region), 5 * 3);
    assert_real(figure_of(report, region, "time", "locations"), 3);
    assert_real(calls_of(report, barrier_in(region)), 5 * 3 * 3);
    assert_true(has_flag(row_of(report, barrier_in(region), "time"), "waiting"));
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(idle_workers_are_not_waiting)
{
    compile("clang -g");
    const char *region = region_at("stencil", "STENCIL");
    const char *const policies[] = {"KMP_BLOCKTIME=0", "KMP_BLOCKTIME=200", "KMP_TASKING=0"};
    for (size_t i = 0; i < 3; i++) {
        shell_ok("rm -rf r; %s lapwing run -q -o r ./app idle", policies[i]);
        json_t *rows = rows_of(report_of("r"), barrier_in(region), "time");
        assert_int_equal(json_array_size(rows), 2);
        assert_real(number_in(json_array_get(rows, 0), "total"), 0);
        assert_real(number_in(json_array_get(rows, 1), "total"), 0);
        json_t *report = report_of("r --benchmark IDLE");
        assert_real(total_of(report, region), 0);
        assert_real(calls_of(report, barrier_in(region)), 4 * 3 * 3);
    }
}

TEST(a_task_that_runs_at_a_barrier_is_no_wait)
{
    compile("clang");
    json_t *report = measure("./app task");
    assert_real(total_of(report, only_region(report)), 2 * 50);
    assert_real(total_of(report, barrier_in(only_region(report))), 0);
}

TEST(a_barrier_inside_a_phase_is_no_work_of_the_region)
{
    compile("clang -g");
    json_t *report = measure("./app inner");
    const char *region = region_at("barrier_in_phase", "INNER");
    const double waited = total_of(report, "sweep/omp barrier");
    assert_real(total_of(report, region), 2 * 50);
    assert_real(figure_of(report, region, "time", "self"), 2 * 50 - waited);
}

TEST(workers_phases_lie_where_the_first_threads_do)
{
    compile("clang");
    json_t *report = measure("./app own");
    assert_real(calls_of(report, "solve/rows"), 3);
    assert_real(figure_of(report, "solve/rows", "items", "total"), 30);
    assert_false(has_phase(report, "rows"));
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_phase_that_spans_two_regions_leaves_later_paths_right)
{
    compile("clang");
    const json_t *report = measure("./app split");
    assert_real(calls_of(report, "first/split"), 2);
    assert_real(calls_of(report, "second/solve/rows"), 3);
}

TEST(a_parent_that_a_worker_adopts_outlasts_the_region)
{
    compile("clang");
    const json_t *report = measure("./app adopt");
    assert_real(calls_of(report, "first/solve/rows"), 1);
    assert_real(calls_of(report, "first/rows"), 2);
}

TEST(a_library_in_the_place_of_an_unloaded_one_has_its_own_names)
{
    need_llvm();
    write_file("plugin.c", "volatile int touched;\nvoid NAME(void) {\n"
                           "#pragma omp parallel num_threads(2)\ntouched = 1;\n}\n");
    write_file("host.c", "#include <dlfcn.h>\n#include <stdio.h>\n"
                         "void run(const char *path, const char *name) {\n"
                         "void *plugin = dlopen(path, RTLD_NOW);\n"
                         "((void (*)(void))dlsym(plugin, name))(); dlclose(plugin); }\n"
                         "int main(void) { dlopen(\"libomp.so.5\", RTLD_NOW);\n"
                         "run(\"./a.so\", \"a\"); run(\"./b.so\", \"b\"); run(\"./a.so\", \"a\");\n"
                         "rename(\"c.so\", \"a.so\"); run(\"./a.so\", \"c\"); }\n");
    shell_ok("for name in a b c; do clang -g -fopenmp -shared -fPIC -DNAME=$name plugin.c "
             "-o $name.so; done; clang host.c -o host -ldl");
    const json_t *report = measure("./host");
    assert_real(calls_of(report, "omp parallel a (plugin.c:3)"), 4);
    assert_real(calls_of(report, "omp parallel b (plugin.c:3)"), 2);
    assert_real(calls_of(report, "omp parallel c (plugin.c:3)"), 2);
}

TEST(nested_and_serial_regions_and_teams_keep_their_counts)
{
    compile("clang -gdwarf-4");
    json_t *report = measure("./app unusual");
    const char *outer = region_at("main", "OUTER");
    const char *inner = text_of("%s/%s", outer, region_at("stencil", "STENCIL"));
    assert_real(calls_of(report, outer), 20 * 2);
    assert_real(calls_of(report, inner), 20 * 2 * 3);
    assert_real(calls_of(report, barrier_in(inner)), 20 * 2 * 3 * 3);
    assert_real(calls_of(report, region_at("main", "ALONE")), 1);
    const long guest = strtol(shell_ok("grep -n GUEST " SOURCE).out, NULL, 10);
    assert_real(calls_of(report, text_of("%s/omp parallel (openmp.c:%ld)",
                                         region_at("main", "HOST"), guest)),
                2 * 2);
    assert_int_equal(count_warnings(report, NULL), 0);
    assert_lacks(json_text(measure("timeout 20 ./app helpers")), "omp parallel");
}

TEST(a_body_with_the_name_that_a_later_clang_gives_it_is_known_by_its_line)
{
    need_llvm();
    write_file("body.c", "void body(void) __asm__(\"solve.omp_outlined.23\");\n"
                         "volatile int touched;\n"
                         "void body(void) {\n#pragma omp parallel\ntouched = 1;\n}\n"
                         "int main(void) { body(); }\n");
    shell_ok("clang -g -fopenmp body.c -o app");
    assert_string_equal(only_region(measure("./app")), "omp parallel (body.c:4)");
}

TEST(without_line_tables_a_region_has_an_offset_that_every_run_shares)
{
    compile("clang -fPIE -pie");
    /* The address after the call, by a tool that is not ours. */
    need_program("objdump");
    const char *listing = "objdump -d app | sed -n '/<stencil>:/,/ret/p'";
    const long start = strtol(shell_ok("%s", listing).out, NULL, 16);
    const long after =
        strtol(shell_ok("%s | grep -A1 __kmpc_fork_call | tail -1", listing).out, NULL, 16);
    assert_string_equal(only_region(measure("./app plain")),
                        text_of("omp parallel stencil+%#lx", after - start));
    shell_ok("strip app");
    assert_string_equal(only_region(measure("./app plain")),
                        text_of("omp parallel app+%#lx", after));
}

TEST(damaged_line_tables_harm_nothing)
{
    compile("clang -g");
    need_program("objcopy");
    shell_ok("objcopy --dump-section .debug_line=lines app");
    size_t size;
    char *lines = read_file("lines", &size);
    for (size_t at = 80; at > 0; at -= 8) {
        memset(lines + at - 8, at % 16 ? 0 : 0xff, 7);
        write_bytes("lines", lines, size);
        shell_ok("objcopy --update-section .debug_line=lines app damaged");
        assert_contains(only_region(measure("./damaged plain")), "omp parallel stencil");
    }
}

TEST(a_cpp_function_is_named_without_its_arguments)
{
    need_llvm();
    write_file("main.cpp", "namespace { namespace heat { template <class T> struct grid {\n"
                           "template <class U> void operator()(U) const {\n"
                           "#pragma omp parallel num_threads(2)\n{}\n} }; } }\n"
                           "int main() { heat::grid<const char *>()(1u); }\n");
    shell_ok("clang++ -g -fopenmp -Wl,--no-as-needed main.cpp -o app");
    assert_string_equal(only_region(measure("./app")),
                        "omp parallel heat::grid::operator() (main.cpp:3)");
}

TEST(a_function_whose_name_ends_in_operator_keeps_its_name)
{
    need_llvm();
    write_file("main.cpp", "void apply_operator(double *, int) {\n"
                           "#pragma omp parallel num_threads(2)\n{}\n}\n"
                           "int main() { apply_operator(0, 0); }\n");
    shell_ok("clang++ -g -fopenmp -Wl,--no-as-needed main.cpp -o app");
    assert_string_equal(only_region(measure("./app")), "omp parallel apply_operator (main.cpp:2)");
}

TEST(operators_qualifiers_and_unnamed_scopes_leave_a_clean_name)
{
    need_llvm();
    write_file("main.cpp",
               "#include <cstdlib>\n#define WORK _Pragma(\"omp parallel num_threads(2)\") {}\n"
               "namespace ns { namespace { struct S {\n"
               "S() { WORK }\n"
               "void get() const & { WORK }\n"
               "operator unsigned int() const { WORK return 0; }\n"
               "void operator[](int) { WORK }\n"
               "template <class T> void operator<<(T) && { WORK }\n"
               "static void *operator new(size_t size) { WORK return malloc(size); }\n"
               "}; } }\n"
               "template <class T> auto solve(T x) -> decltype(x + 1) { WORK return x; }\n"
               "int main() { ns::S *s = new ns::S; s->get(); (*s)[0]; ns::S() << 1;\n"
               "return solve(0) + (unsigned)*s; }\n");
    shell_ok("clang++ -g -w -fopenmp -Wl,--no-as-needed main.cpp -o app");
    const json_t *report = measure("./app");
    const char *const names[] = {"ns::S::S (main.cpp:4)",
                                 "ns::S::get (main.cpp:5)",
                                 "ns::S::operator unsigned int (main.cpp:6)",
                                 "ns::S::operator[] (main.cpp:7)",
                                 "ns::S::operator<< (main.cpp:8)",
                                 "ns::S::operator new (main.cpp:9)",
                                 "solve (main.cpp:11)"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_contains(json_text(report), text_of("\"omp parallel %s\"", names[i]));
}

TEST(a_program_from_gcc_has_regions_only_on_llvms_runtime)
{
    compile("gcc -g -DLAPWING_DISABLE");
    assert_lacks(shell_ok("lapwing run -o r ./app plain").err, "omp parallel");
    assert_contains(shell_ok("lapwing run --markers openmp -o r ./app plain").err,
                    "env LD_PRELOAD=libomp.so.5");
    json_t *report = measure("env LD_PRELOAD=libomp.so.5 ./app plain");
    assert_contains(only_region(report), "omp parallel stencil (openmp.c:");
    assert_real(calls_of(report, only_region(report)), 5 * 3);
    assert_real(calls_of(report, barrier_in(only_region(report))), 5 * 3 * 3);
}

TEST(the_ompt_declarations_match_llvms)
{
    need_llvm();
    write_file("same.c",
               "#include <omp-tools.h>\n#include \"markers/openmp/interface.h\"\n"
               "#define SAME(a, b) _Static_assert((long)(a) == (long)(b), #a);\n"
               "#define IS(a, b) SAME(LW_OMPT_##a, ompt_##b)\n"
               "IS(ON_PARALLEL_BEGIN, callback_parallel_begin) IS(BEGIN, scope_begin)\n"
               "IS(ON_PARALLEL_END, callback_parallel_end) IS(END, scope_end)\n"
               "IS(ON_TASK_SCHEDULE, callback_task_schedule) IS(SET_ALWAYS, set_always)\n"
               "IS(ON_IMPLICIT_TASK, callback_implicit_task) IS(TASK_IMPLICIT, task_implicit)\n"
               "IS(ON_SYNC_REGION_WAIT, callback_sync_region_wait)\n"
               "IS(TASKWAIT, sync_region_taskwait) IS(TASKGROUP, sync_region_taskgroup)\n"
               "IS(REDUCTION, sync_region_reduction) IS(PARALLEL_LEAGUE, parallel_league)\n"
               "SAME(sizeof(struct lw_ompt_tool), sizeof(ompt_start_tool_result_t))\n");
    shell_ok("clang -fsyntax-only -I" TEST_SOURCE_DIR "/src same.c");
}
