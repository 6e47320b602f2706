# Settings and helpers that every target of the project shares.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# The build tree has the shape of an installation, so the command finds its helpers in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(RELATIVE_PATH LAPWING_BIN_TO_HELPERS
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/lapwing)
get_filename_component(LAPWING_HELPER_DIR
                       ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${LAPWING_BIN_TO_HELPERS} ABSOLUTE)

add_compile_definitions(_GNU_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wformat=2;-Wstrict-prototypes>")
# Valgrind 3.19 gives up on a program if one of its libraries has clang's DWARF 5.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-fdebug-default-version=4>)
# What was not measured is NaN inside, which -ffast-math would take for a number.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(NOT PROJECT_IS_TOP_LEVEL OR "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" MATCHES "fast|-math")
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-fast-math>)
endif()
if(LAPWING_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(LAPWING_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${LAPWING_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_link_options(-fsanitize=${LAPWING_SANITIZE})
  if(LAPWING_SANITIZE MATCHES thread AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # The runtime's fences order atomics only, which the sanitizer need not model.
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wno-tsan>)
  endif()
endif()

# The stricter checks for code that ships.
function(lapwing_strict target)
  target_compile_options(${target} PRIVATE
                         "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wmissing-prototypes;-Wvla>")
  # Constants are enumerators here, and in C they are plain ints.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wno-enum-float-conversion>)
  endif()
endfunction()

# Every C file under the given folders, so that a new file needs no line here.
function(lapwing_sources variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Adds each folder here that has a CMakeLists.txt, but for those named.
function(lapwing_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    get_filename_component(name ${folder} NAME)
    if(NOT name IN_LIST ARGN)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()
