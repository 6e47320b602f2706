# The tests that need a GPU, run again on a model of one: see model/model.h. The folder `tree` has
# the shape of an installation, in which the programs are linked with the model.
include(${PROJECT_SOURCE_DIR}/cmake/Cuda.cmake)

lapwing_test_suite(gpu)
# The model runs PTX, which a build for given GPUs may leave out.
if(NOT LAPWING_HAVE_CUDA OR CMAKE_CUDA_ARCHITECTURES MATCHES "native|real")
  return()
endif()

# With the driver's name, it is also what dlopen finds.
lapwing_sources(model_sources model)
add_library(gpu_model SHARED ${model_sources})
set_target_properties(gpu_model PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/model)
target_include_directories(gpu_model SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
file(REAL_PATH ${CMAKE_CUDA_COMPILER} nvcc)
get_filename_component(tools ${nvcc} DIRECTORY)
target_compile_definitions(gpu_model PRIVATE MODEL_TOOL_DIR="${tools}")
target_compile_options(gpu_model PRIVATE -ffp-contract=off)
target_link_options(gpu_model INTERFACE LINKER:--no-as-needed)
target_link_libraries(gpu_model PRIVATE m)

set(bin ${CMAKE_CURRENT_BINARY_DIR}/tree/bin)
target_compile_definitions(test_gpu PRIVATE MODEL_BIN_DIR="${bin}")
set(helpers ${bin}/${LAPWING_BIN_TO_HELPERS})
file(MAKE_DIRECTORY ${bin} ${helpers})
foreach(layer nvtx kokkos openmp)
  file(CREATE_LINK ${LAPWING_HELPER_DIR}/liblapwing-${layer}.so ${helpers}/liblapwing-${layer}.so SYMBOLIC)
endforeach()
add_custom_command(OUTPUT ${bin}/lapwing DEPENDS lapwing_command VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:lapwing_command> ${bin}/lapwing)
add_custom_target(gpu_model_command ALL DEPENDS ${bin}/lapwing)

# The same objects as TARGET. The model comes first, so nothing is taken from the static runtime.
function(link_with_model target name folder)
  add_executable(${target}_on_model $<TARGET_OBJECTS:${target}>)
  set_target_properties(${target}_on_model PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CUDA
                        RUNTIME_OUTPUT_DIRECTORY ${folder})
  get_target_property(libraries ${target} LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "^::@")
  target_link_libraries(${target}_on_model PRIVATE gpu_model ${libraries})
endfunction()

foreach(name count transfer copy lbm)
  link_with_model(workload_${name} bench-${name} ${helpers})
endforeach()
lapwing_test_program(gpu_mistakes programs/mistakes.cu)
lapwing_cuda(gpu_mistakes)
foreach(name laps_kernels laps_warps gpu_mistakes)
  link_with_model(${name} ${name} ${bin})
endforeach()

# SUITE/NAME becomes gpu/SUITE/NAME, but for the names given. A skip here is a failure.
function(run_on_model suite)
  lapwing_test_names(names ${PROJECT_SOURCE_DIR}/tests/${suite}/cuda.c)
  list(REMOVE_ITEM names ${ARGN} a_missing_gpu_or_cuda_compiler_says_what_to_install)
  foreach(name IN LISTS names)
    add_test(NAME gpu/${suite}/${name} COMMAND test_${suite} ${name})
    set_tests_properties(gpu/${suite}/${name} PROPERTIES ENVIRONMENT TEST_FIRST_IN_PATH=${bin})
  endforeach()
endfunction()

run_on_model(offload nvidias_sanitizer_finds_no_fault_in_the_kernels)
# The model's loads take no time, and it draws no power.
run_on_model(device the_wait_for_a_load_is_charged_to_the_lap_that_uses_it
             a_busy_gpus_energy_agrees_with_its_power)
# These would take it too long.
run_on_model(lbm the_gpu_agrees_with_the_host_on_large_boxes the_gpu_matches_ghia_and_keeps_its_mass
             laps_are_collected_in_batches)
