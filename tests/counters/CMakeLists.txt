lapwing_test_suite(counters)

lapwing_test_program(toil programs/toil.c)
lapwing_test_program(toil_on_pmu programs/toil.c programs/pmu.c)
lapwing_test_program(toil_bare programs/toil.c)
target_link_libraries(toil PRIVATE lapwing)
target_link_libraries(toil_on_pmu PRIVATE lapwing ${CMAKE_DL_LIBS})
target_include_directories(toil_bare PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(toil_bare PRIVATE LAPWING_DISABLE)

foreach(library nvml_stand_in nvml_old_stand_in)
  add_library(${library} MODULE programs/nvml.c)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${library} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${LAPWING_PROGRAM_DIR})
  add_dependencies(test_counters ${library})
endforeach()
target_compile_definitions(nvml_old_stand_in PRIVATE OLD_DRIVER)

add_dependencies(test_counters toil toil_on_pmu toil_bare lapwing_command)
