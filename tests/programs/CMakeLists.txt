lapwing_test_program(act act.c)
target_link_libraries(act PRIVATE lapwing)

lapwing_test_program(scene scene.c)
target_link_libraries(scene PRIVATE lapwing m)

lapwing_test_program(slow_start slow_start.c)
target_link_libraries(slow_start PRIVATE lapwing ${CMAKE_DL_LIBS})

lapwing_test_program(locks locks.c)
target_link_libraries(locks PRIVATE lapwing ${CMAKE_DL_LIBS})

lapwing_test_program(disabled disabled.c)
target_include_directories(disabled PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(disabled PRIVATE LAPWING_DISABLE)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  lapwing_test_program(openmp openmp.c)
  target_link_libraries(openmp PRIVATE lapwing OpenMP::OpenMP_C)
endif()

# The same plug-in and the same program, on each kind of library.
foreach(library lapwing lapwing_static)
  foreach(name first second)
    add_library(${name}_${library} MODULE plugin.c)
    set_target_properties(${name}_${library} PROPERTIES PREFIX ""
                          LIBRARY_OUTPUT_DIRECTORY ${LAPWING_PROGRAM_DIR})
    target_compile_definitions(${name}_${library} PRIVATE NAME="${name}")
    target_link_libraries(${name}_${library} PRIVATE ${library})
  endforeach()
  lapwing_test_program(host_${library} host.c)
  target_link_libraries(host_${library} PRIVATE ${library} ${CMAKE_DL_LIBS})
endforeach()
lapwing_test_program(host_bare host.c)
target_include_directories(host_bare PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(host_bare PRIVATE LAPWING_DISABLE)
target_link_libraries(host_bare PRIVATE ${CMAKE_DL_LIBS})
