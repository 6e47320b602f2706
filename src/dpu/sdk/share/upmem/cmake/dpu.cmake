# Stands in for the UPMEM SDK's toolchain file: builds DPU programs for Lapwing's CPU back end.
get_filename_component(lapwing_dpu_sdk ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
if(NOT DEFINED UPMEM_HOME)
  set(UPMEM_HOME ${lapwing_dpu_sdk})
endif()

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR dpu)
foreach(lapwing_dpu_language C CXX ASM)
  set(CMAKE_${lapwing_dpu_language}_COMPILER ${lapwing_dpu_sdk}/bin/dpu-upmem-dpurte-clang)
endforeach()
# CMake's trial programs are not written for a DPU's runtime.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
