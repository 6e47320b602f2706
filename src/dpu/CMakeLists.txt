# The CPU back end is laid out as an SDK, in the build tree and when installed.
set(sdk ${LAPWING_HELPER_DIR}/dpu)
set(installed_sdk ${CMAKE_INSTALL_LIBEXECDIR}/lapwing/dpu)

file(RELATIVE_PATH sdk_to_include ${CMAKE_INSTALL_FULL_LIBEXECDIR}/lapwing/dpu
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(sdk/bin/dpu-upmem-dpurte-clang.in ${sdk}/bin/dpu-upmem-dpurte-clang @ONLY)
configure_file(sdk/bin/dpu-pkg-config ${sdk}/bin/dpu-pkg-config COPYONLY)
# The vendor's names for what is here, for projects that build paths from UPMEM_HOME.
file(MAKE_DIRECTORY ${sdk}/include)
file(CREATE_LINK dpu-upmem-dpurte-clang ${sdk}/bin/dpu-clang SYMBOLIC)
file(CREATE_LINK ../host ${sdk}/include/dpu SYMBOLIC)
configure_file(sdk/libdpu.so.in ${sdk}/lib/libdpu.so COPYONLY)
install(DIRECTORY ${sdk}/bin ${sdk}/include DESTINATION ${installed_sdk} USE_SOURCE_PERMISSIONS)
install(FILES ${sdk}/lib/libdpu.so DESTINATION ${installed_sdk}/lib)
# Copied, since these find the rest by "..", which a link would lead into the sources.
file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sdk sdk/share/*)
foreach(file ${shared_files})
  configure_file(sdk/${file} ${sdk}/${file} COPYONLY)
endforeach()
install(DIRECTORY sdk/share DESTINATION ${installed_sdk})
foreach(folder host device link)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sdk/${folder} ${sdk}/${folder} SYMBOLIC)
  install(DIRECTORY sdk/${folder} DESTINATION ${installed_sdk})
endforeach()
get_filename_component(build_include ${sdk}/${sdk_to_include} ABSOLUTE)
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${build_include} is_inside)
if(is_inside AND NOT EXISTS ${build_include}/lapwing)
  file(MAKE_DIRECTORY ${build_include})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/lapwing ${build_include}/lapwing SYMBOLIC)
endif()

function(dpu_library target name type)
  add_library(${target} ${type} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${sdk}/lib
                        ARCHIVE_OUTPUT_DIRECTORY ${sdk}/lib)
  lapwing_strict(${target})
  install(TARGETS ${target} DESTINATION ${installed_sdk}/lib)
  if(type STREQUAL SHARED)
    target_include_directories(${target} PUBLIC sdk/host)
    target_link_libraries(${target} PRIVATE lapwing_static Threads::Threads ${CMAKE_DL_LIBS})
    # nodelete: threads and handlers outlive a plug-in that brought the library in.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
endfunction()

lapwing_sources(host_sources host)
dpu_library(lapwing_dpu lapwing-dpu SHARED ${host_sources})
target_link_libraries(lapwing_dpu PRIVATE rt)

# See sdk/libdpu.so.in.
dpu_library(lapwing_dpu_unnamed dpu SHARED $<TARGET_OBJECTS:lapwing_dpu>)
target_link_libraries(lapwing_dpu_unnamed PRIVATE rt)
set_target_properties(lapwing_dpu_unnamed PROPERTIES NO_SONAME ON SUFFIX .so.emulated LINKER_LANGUAGE C)
add_dependencies(lapwing_dpu_unnamed lapwing_dpu)

# This goes into DPU programs, whose coroutines no sanitizer can follow.
lapwing_sources(device_sources device)
dpu_library(lapwing_dpu_device lapwing-dpu-device STATIC ${device_sources})
target_include_directories(lapwing_dpu_device PRIVATE sdk/device)
target_compile_options(lapwing_dpu_device PRIVATE -O2 -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE
                       -fno-builtin-printf -fno-delete-null-pointer-checks -fno-omit-frame-pointer)

lapwing_sources(layer_sources layer)
dpu_library(lapwing_dpu_layer lapwing-dpu-layer SHARED ${layer_sources})
