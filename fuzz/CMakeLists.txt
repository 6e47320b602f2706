# The targets are plain C, which tests/properties drives with any compiler.
include(${PROJECT_SOURCE_DIR}/cmake/Dpu.cmake)

lapwing_sources(target_sources targets)
add_library(fuzz_targets STATIC ${target_sources} ${PROJECT_SOURCE_DIR}/src/dpu/host/image.c
            ${PROJECT_SOURCE_DIR}/bench/mpi/simulation.c)
target_include_directories(fuzz_targets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(fuzz_targets PUBLIC lapwing_internal)
target_compile_definitions(fuzz_targets PRIVATE FUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           FUZZ_DPU_PROGRAM="${CMAKE_CURRENT_BINARY_DIR}/seed.dpu")
lapwing_dpu_program(fuzz_targets seed.dpu TASKLETS 1 SOURCES seed_kernel.c OPTIONS -g0
                    FOLDER ${CMAKE_CURRENT_BINARY_DIR} EMULATED)

# The machine of targets/counters.c, whose files are links to two descriptors that it fills.
set(sysroot ${CMAKE_CURRENT_BINARY_DIR}/sysroot)
function(fuzz_link_files name fd)
  target_compile_definitions(fuzz_targets PRIVATE ${name}=${fd})
  foreach(file ${ARGN})
    get_filename_component(folder ${sysroot}/${file} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK /proc/self/fd/${fd} ${sysroot}/${file} SYMBOLIC)
  endforeach()
endfunction()
set(unit sys/bus/event_source/devices/cpu)
set(zone sys/class/powercap/intel-rapl:0)
target_compile_definitions(fuzz_targets PRIVATE FUZZ_SYSROOT="${sysroot}")
fuzz_link_files(FUZZ_FORMAT_FD 200 ${unit}/format/event)
fuzz_link_files(FUZZ_TEXT_FD 201 proc/diskstats proc/net/dev proc/self/io proc/self/smaps
                ${unit}/type ${unit}/events/loads ${unit}/events/loads.scale
                ${zone}/name ${zone}/energy_uj ${zone}/max_energy_range_uj
                sys/class/hwmon/hwmon0/name sys/class/hwmon/hwmon0/power1_input
                sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_data
                sys/cray/pm_counters/energy)

# Everywhere, so that the linter knows how they are compiled.
add_library(fuzz_programs OBJECT EXCLUDE_FROM_ALL fuzzer.c sow.c)
target_link_libraries(fuzz_programs PRIVATE fuzz_targets)

if(LAPWING_SANITIZE MATCHES fuzzer)
  foreach(program fuzzer sow)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE fuzz_targets)
  endforeach()
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
