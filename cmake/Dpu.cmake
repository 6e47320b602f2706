# DPU programs and their hosts: with the UPMEM SDK where it is installed, else with the CPU back end.
include_guard(GLOBAL)

option(LAPWING_DPU_EMULATE "Build for the CPU back end even if the UPMEM SDK is installed" OFF)

# Sets LAPWING_DPU_VENDOR, and defines upmem_sdk if that is true.
function(lapwing_find_upmem_sdk)
  set(LAPWING_DPU_VENDOR OFF CACHE INTERNAL "")
  find_program(LAPWING_UPMEM_CC dpu-upmem-dpurte-clang HINTS ENV UPMEM_HOME PATH_SUFFIXES bin)
  find_program(LAPWING_UPMEM_PKG_CONFIG dpu-pkg-config HINTS ENV UPMEM_HOME PATH_SUFFIXES bin)
  if(LAPWING_DPU_EMULATE OR NOT LAPWING_UPMEM_CC OR NOT LAPWING_UPMEM_PKG_CONFIG)
    return()
  endif()
  foreach(kind cflags libs)
    execute_process(COMMAND ${LAPWING_UPMEM_PKG_CONFIG} --${kind} dpu OUTPUT_VARIABLE ${kind}
                    RESULT_VARIABLE failed)
    separate_arguments(${kind} UNIX_COMMAND "${${kind}}")
  endforeach()
  # Under `lapwing dpu`, what is found is another Lapwing's stand-in.
  if(failed OR "-llapwing-dpu" IN_LIST libs)
    return()
  endif()
  list(TRANSFORM cflags REPLACE "^-I" "-isystem")
  add_library(upmem_sdk INTERFACE IMPORTED GLOBAL)
  target_compile_options(upmem_sdk INTERFACE "$<$<COMPILE_LANGUAGE:C>:${cflags}>")
  target_link_libraries(upmem_sdk INTERFACE ${libs})
  set(LAPWING_DPU_VENDOR ON CACHE INTERNAL "")
endfunction()
lapwing_find_upmem_sdk()

# lapwing_dpu_host(TARGET [EMULATED])
#
# Gives TARGET <dpu.h> and its library. The back end's header defines LAPWING_DPU_EMULATED. When
# installed, a TARGET in libexec/lapwing finds the back end from its own place.
function(lapwing_dpu_host target)
  if(LAPWING_DPU_VENDOR AND NOT "EMULATED" IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE upmem_sdk)
  else()
    target_link_libraries(${target} PRIVATE lapwing_dpu)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/dpu/lib")
  endif()
endfunction()

# lapwing_dpu_program(TARGET NAME TASKLETS n SOURCES file... [OPTIONS flag...] [DEPENDS header...]
#                     FOLDER path [EMULATED])
#
# Builds the DPU program NAME in FOLDER, along with TARGET. The sources see Lapwing's headers. The
# headers in the current folder are dependencies; name others in DEPENDS.
function(lapwing_dpu_program target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg EMULATED "TASKLETS;FOLDER" "SOURCES;OPTIONS;DEPENDS")
  file(MAKE_DIRECTORY ${arg_FOLDER})
  file(GLOB_RECURSE inputs *.h ${PROJECT_SOURCE_DIR}/include/lapwing/*.h)
  set(flags -DNR_TASKLETS=${arg_TASKLETS} -I${PROJECT_SOURCE_DIR}/include ${arg_OPTIONS})
  set(warnings -Wall -Wextra)
  set(sdk ${PROJECT_SOURCE_DIR}/src/dpu/sdk)
  if(LAPWING_DPU_VENDOR AND NOT arg_EMULATED)
    set(compiler ${LAPWING_UPMEM_CC})
  else()
    set(driver ${LAPWING_HELPER_DIR}/dpu/bin/dpu-upmem-dpurte-clang)
    set(compiler ${CMAKE_COMMAND} -E env LAPWING_DPU_CC=${CMAKE_C_COMPILER} ${driver})
    file(GLOB_RECURSE sdk_files ${sdk}/device/* ${sdk}/link/*)
    list(APPEND inputs ${driver} ${sdk_files} lapwing_dpu_device)
    if(LAPWING_WERROR)
      list(APPEND warnings -Werror)
    endif()
  endif()
  add_custom_command(OUTPUT ${arg_FOLDER}/${name} DEPENDS ${arg_SOURCES} ${arg_DEPENDS} ${inputs}
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM
                     COMMAND ${compiler} -O2 ${warnings} ${flags} ${arg_SOURCES} -o ${arg_FOLDER}/${name})
  add_custom_target(${target}_${name} DEPENDS ${arg_FOLDER}/${name})
  add_dependencies(${target} ${target}_${name})

  # Never built: it puts the sources into compile_commands.json, for editors and clang-tidy.
  string(MD5 key "${CMAKE_CURRENT_SOURCE_DIR} ${arg_SOURCES}")
  if(NOT TARGET dpu_sources_${key})
    add_library(dpu_sources_${key} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_include_directories(dpu_sources_${key} SYSTEM PRIVATE ${sdk}/device ${sdk}/device/libc)
    target_compile_options(dpu_sources_${key} PRIVATE ${flags} -DLAPWING_DPU_EMULATED=1
                           -Wno-pointer-to-int-cast -Wno-int-to-pointer-cast)
  endif()
endfunction()
