/* Projects that find the SDK by UPMEM_HOME, CMake or pkg-config, with an installation that has
 * moved. */
#include "machine.h"

#define DPU "moved/bin/lapwing dpu "

static void install_and_write_sources(void)
{
    install_and_move();
    write_file("app.c", "#include <dpu.h>\nint main(int argc, char **argv) {\n"
                        "    struct dpu_set_t set;\n    DPU_ASSERT(dpu_alloc(1, NULL, &set));\n"
                        "    DPU_ASSERT(dpu_load(set, argv[argc - 1], NULL));\n"
                        "    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));\n"
                        "    DPU_ASSERT(dpu_log_read(set, stdout));\n}\n");
    write_file("kernel/greet.c", "#include <defs.h>\n#include <stdio.h>\n"
                                 "void greet(void) { printf(\"hello %u\\n\", me()); }\n");
    write_file("kernel/task.c", "void greet(void);\nint main() { greet(); }\n");
}

static void assert_runs_alone(const char *host, const char *task)
{
    assert_string_equal(shell_ok("env -i %s %s", host, task).out, "hello 0\nhello 1\n");
    assert_contains(shell_ok("readelf -d %s", host).out, "/moved/");
}

TEST(a_build_finds_the_back_end_in_upmem_home_and_through_pkg_config)
{
    install_and_write_sources();
    write_file("make.sh", "set -e\n$UPMEM_HOME/bin/dpu-clang -DNR_TASKLETS=2 -o task kernel/*.c\n"
                          "cc -I$UPMEM_HOME/include/dpu app.c -L$UPMEM_HOME/lib -ldpu "
                          "-Wl,-rpath,/elsewhere -o by_home\n"
                          "cc app.c $(pkg-config --cflags --libs dpu) -o by_package\n");
    shell_ok("UPMEM_HOME=/usr " DPU "sh make.sh");
    assert_runs_alone("./by_home", "task");
    assert_runs_alone("./by_package", "task");
}

TEST(a_cmake_project_builds_with_the_toolchain_and_host_files)
{
    install_and_write_sources();
    write_file("kernel/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.13)\nproject(kernel C ASM)\n"
               "add_library(greet STATIC greet.c)\nadd_executable(task task.c)\n"
               "target_link_libraries(task greet)\n"
               "target_link_options(task PRIVATE -DNR_TASKLETS=2 -fstack-size-section)\n");
    write_file(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.13)\nproject(app C)\n"
        "set(files $ENV{UPMEM_HOME}/share/upmem/cmake)\n"
        "set(PKG_CONFIG_EXECUTABLE dpu-pkg-config)\nfind_package(PkgConfig REQUIRED)\n"
        "pkg_check_modules(DPU REQUIRED IMPORTED_TARGET dpu)\n"
        "add_executable(by_module app.c)\ntarget_link_libraries(by_module PkgConfig::DPU)\n"
        "include(${files}/include/host/DpuHost.cmake)\nadd_executable(by_file app.c)\n"
        "target_include_directories(by_file PRIVATE ${DPU_HOST_INCLUDE_DIRECTORIES})\n"
        "target_link_libraries(by_file ${DPU_HOST_LIBRARIES})\ninclude(ExternalProject)\n"
        "ExternalProject_Add(dpu_task SOURCE_DIR ${CMAKE_SOURCE_DIR}/kernel BINARY_DIR kernel\n"
        "  CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE=${files}/dpu.cmake INSTALL_COMMAND \"\")\n");
    shell_ok(DPU "cmake -B b && " DPU "cmake --build b");
    assert_runs_alone("b/by_file", "b/kernel/task");
    assert_runs_alone("b/by_module", "b/kernel/task");
}

TEST(the_layer_finds_a_library_that_a_plug_in_brings)
{
    install_and_write_sources();
    write_file("loader.c",
               "#include <dlfcn.h>\nint main(int argc, char **argv) {\n"
               "    int (*app)(int, char **) = dlsym(dlopen(\"./app.so\", RTLD_NOW), \"app\");\n"
               "    app(argc, argv);\n}\n");
    shell_ok(DPU "sh -c 'dpu-clang -o task kernel/*.c && cc loader.c -o loader -ldl && "
                 "cc -shared -fPIC -Dmain=app app.c $(pkg-config --cflags --libs dpu) -o app.so'");
    assert_string_equal(shell_ok("moved/bin/lapwing run --dpu -o r ./loader task").out,
                        "hello 0\n");
    assert_real(figure_of(report_of("r"), "kernel", "time", "calls"), 1);
}
