find_package(PkgConfig REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET GLOBAL cmocka jansson)

set(LAPWING_PROGRAM_DIR ${CMAKE_CURRENT_BINARY_DIR}/programs)
if(CMAKE_CROSSCOMPILING)
  include(Emulated.cmake)
else()
  set(LAPWING_TEST_COMMAND_DIR ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

lapwing_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC lapwing_internal PkgConfig::test_libraries)
target_compile_definitions(test_support PUBLIC
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
  TEST_PROGRAM_DIR="${LAPWING_PROGRAM_DIR}" TEST_COMMAND_DIR="${LAPWING_TEST_COMMAND_DIR}"
  TEST_SANITIZE="${LAPWING_SANITIZE}" TEST_CC="${CMAKE_C_COMPILER}")

# The name in each TEST(name) of the given files.
function(lapwing_test_names variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(names)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} lines REGEX "^TEST\\(")
    list(TRANSFORM lines REPLACE "^TEST\\(([a-z0-9_]+)\\).*" "\\1")
    list(APPEND names ${lines})
  endforeach()
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

# One program from the C files of a folder. Each TEST(name) in them is a test of its own.
function(lapwing_test_suite suite)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${suite} ${sources})
  set_target_properties(test_${suite} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${suite} PRIVATE test_support)
  # A suite's own code mostly starts programs, so optimising it would only slow the build.
  target_compile_options(test_${suite} PRIVATE -O0)
  lapwing_test_names(names ${sources})
  foreach(name IN LISTS names)
    if(DEFINED skip_${suite}/${name})
      add_test(NAME ${suite}/${name}
               COMMAND sh -c "echo \"$0\" && exit 77" "Skipped ${name}: ${skip_${suite}/${name}}")
    else()
      add_test(NAME ${suite}/${name} COMMAND test_${suite} ${name})
    endif()
    set_tests_properties(${suite}/${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# A program for tests to measure. They find it on their PATH.
function(lapwing_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${LAPWING_PROGRAM_DIR})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  if(CMAKE_CROSSCOMPILING)
    lapwing_emulate_program(${name})
  endif()
endfunction()

if(CMAKE_CROSSCOMPILING)
  foreach(suite IN LISTS library_suites)
    add_subdirectory(${suite})
  endforeach()
elseif(LAPWING_SANITIZE MATCHES thread)
  # In these, nothing of Lapwing's runs on two threads.
  lapwing_add_subdirectories(base compare completions exports gpu html inputs manuals package
                             properties report stability)
elseif(LAPWING_SANITIZE)
  lapwing_add_subdirectories(gpu package)
else()
  lapwing_add_subdirectories()
endif()
