# Stands in for the UPMEM SDK's file of this name: says where Lapwing's CPU back end is.
get_filename_component(DPU_HOST_PACKAGE_DIR ${CMAKE_CURRENT_LIST_DIR}/../../../../.. ABSOLUTE)
set(DPU_HOST_INCLUDE_DIRECTORIES ${DPU_HOST_PACKAGE_DIR}/include/dpu)
set(DPU_HOST_LINK_DIRECTORIES ${DPU_HOST_PACKAGE_DIR}/lib)
set(DPU_HOST_LIBRARIES dpu)
# Projects that were written for an SDK in /usr leave this out.
link_directories(${DPU_HOST_LINK_DIRECTORIES})
