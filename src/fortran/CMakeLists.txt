# A .mod file suits one compiler only, so the source is installed too, with or without a compiler.
set(module_dir ${CMAKE_INSTALL_INCLUDEDIR}/lapwing/fortran)

# Users compile and copy that source, so its parts are joined into one file.
file(READ lapwing.F90 joined)
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.inc)
foreach(part IN LISTS parts)
  file(READ ${part} text)
  string(REPLACE "#include \"${part}\"\n" "${text}" joined "${joined}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lapwing.F90 ${parts})
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/joined/lapwing.F90 "${joined}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/joined/lapwing.F90 DESTINATION ${module_dir})

add_library(lapwing_fortran_source INTERFACE)
add_library(lapwing::fortran_source ALIAS lapwing_fortran_source)
set_target_properties(lapwing_fortran_source PROPERTIES EXPORT_NAME fortran_source)
target_sources(lapwing_fortran_source INTERFACE
               $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/lapwing.F90>
               $<INSTALL_INTERFACE:${module_dir}/lapwing.F90>)
target_link_libraries(lapwing_fortran_source INTERFACE lapwing)
install(TARGETS lapwing_fortran_source EXPORT lapwing)

option(LAPWING_FORTRAN "Build the Fortran module if a compiler is found" ON)
if(NOT LAPWING_FORTRAN OR LAPWING_SANITIZE)
  return()
endif()
# A compiler that is found unasked would be the wrong one for another machine or project.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(NOT CMAKE_Fortran_COMPILER)
  return()
endif()
enable_language(Fortran)

# A compiler without Fortran 2018 must not keep the rest from being built.
if(NOT LAPWING_FORTRAN_COMPILES)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(LAPWING_FORTRAN_COMPILES ${CMAKE_CURRENT_BINARY_DIR}/trial
              ${CMAKE_CURRENT_BINARY_DIR}/joined/lapwing.F90 OUTPUT_VARIABLE complaint)
endif()
if(NOT LAPWING_FORTRAN_COMPILES)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/trial.log "${complaint}")
  message(WARNING "The Fortran module is left out, since ${CMAKE_Fortran_COMPILER} cannot compile it: "
                  "see ${CMAKE_CURRENT_BINARY_DIR}/trial.log. FC chooses another compiler.")
  return()
endif()

# Static, so that it binds no program to one version of the compiler's own library.
add_library(lapwing_fortran STATIC lapwing.F90)
add_library(lapwing::fortran ALIAS lapwing_fortran)
set_target_properties(lapwing_fortran PROPERTIES OUTPUT_NAME lapwing-fortran EXPORT_NAME fortran
                      Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/module)
target_include_directories(lapwing_fortran INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/module>
                           $<INSTALL_INTERFACE:${module_dir}>)
target_link_libraries(lapwing_fortran PUBLIC lapwing)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  target_compile_options(lapwing_fortran PRIVATE -Wall -Wextra $<$<BOOL:${LAPWING_WERROR}>:-Werror>)
endif()
install(TARGETS lapwing_fortran EXPORT lapwing)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/module/ DESTINATION ${module_dir})

configure_file(lapwing-fortran.pc.in lapwing-fortran.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lapwing-fortran.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
