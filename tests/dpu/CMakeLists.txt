include(${PROJECT_SOURCE_DIR}/cmake/Dpu.cmake)

lapwing_test_suite(dpu)
lapwing_dpu_host(test_dpu EMULATED)
target_compile_definitions(test_dpu PRIVATE TEST_DPU_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}")

function(dpu_program name source tasklets)
  lapwing_dpu_program(test_dpu ${name} TASKLETS ${tasklets} SOURCES programs/${source}
                      OPTIONS ${ARGN} FOLDER ${CMAKE_CURRENT_BINARY_DIR} EMULATED)
endfunction()

dpu_program(acts.dpu acts.c 4)
dpu_program(extras.dpu extras.c 4)
dpu_program(banks.dpu banks.c 1)
dpu_program(laps.dpu laps.c 3)
dpu_program(laps_scripted.dpu laps.c 3 -DSCRIPTED_COUNTER)
dpu_program(crowd.dpu banks.c 25)
dpu_program(full.dpu banks.c 24 -DSTACK_SIZE_DEFAULT=4096 -DNO_VALUES)

lapwing_test_program(dpu_offload programs/offload.c)
lapwing_dpu_host(dpu_offload EMULATED)
target_link_libraries(dpu_offload PRIVATE lapwing)

lapwing_test_program(dpu_company programs/company.c)
lapwing_dpu_host(dpu_company EMULATED)
target_link_libraries(dpu_company PRIVATE lapwing Threads::Threads)
add_dependencies(test_dpu dpu_company)

lapwing_test_program(dpu_unaware programs/unaware.c)
lapwing_dpu_host(dpu_unaware EMULATED)
add_dependencies(test_dpu dpu_unaware)

# The same program on a library that stands for the vendor's.
function(dpu_mock name has_queues)
  add_library(dpu_${name} SHARED programs/vendor.c programs/vendor_probe.c)
  target_compile_definitions(dpu_${name} PRIVATE HAS_QUEUES=${has_queues})
  target_link_libraries(dpu_${name} PRIVATE Threads::Threads)
  target_include_directories(dpu_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src/dpu/sdk/host
                             ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(dpu_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  lapwing_test_program(dpu_offload_${name} programs/offload.c)
  target_link_libraries(dpu_offload_${name} PRIVATE dpu_${name} lapwing)
  add_dependencies(test_dpu dpu_offload_${name})
endfunction()

dpu_mock(vendor 1)
dpu_mock(vendor_2020 0)

target_sources(dpu_vendor PRIVATE programs/vendor_fifo.c)
lapwing_test_program(dpu_fifos programs/fifos.c)
target_link_libraries(dpu_fifos PRIVATE dpu_vendor)

lapwing_test_program(dpu_timer programs/timer.c)
target_include_directories(dpu_timer PRIVATE ${PROJECT_SOURCE_DIR}/include/lapwing/prim/support)
target_link_libraries(dpu_timer PRIVATE lapwing)

add_dependencies(test_dpu lapwing_command lapwing_dpu_layer lapwing_dpu_unnamed dpu_offload dpu_fifos dpu_timer)
