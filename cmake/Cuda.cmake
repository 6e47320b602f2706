# Include this from a folder that has CUDA sources. It enables the language there if nvcc is found,
# and sets LAPWING_HAVE_CUDA. Link such targets with lapwing_cuda(TARGET).

option(LAPWING_CUDA "Build the CUDA parts if nvcc is found" ON)
set(LAPWING_HAVE_CUDA OFF)

# The CUDA runtime and the sanitizers want the same addresses.
if(LAPWING_CUDA AND NOT LAPWING_SANITIZE)
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(LAPWING_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
                 PATHS /usr/local/cuda /opt/cuda)
    if(LAPWING_NVCC)
      set(ENV{CUDACXX} ${LAPWING_NVCC})
    endif()
  endif()
  # An nvcc that cannot compile here, say for want of a C++ compiler, is like none.
  if(DEFINED ENV{CUDACXX})
    include(CheckLanguage)
    check_language(CUDA)
  endif()
  if(CMAKE_CUDA_COMPILER)
    # The default is the compiler's own, with PTX that the driver compiles for any later GPU.
    enable_language(CUDA)
    find_package(CUDAToolkit QUIET)
    set(LAPWING_HAVE_CUDA ${CUDAToolkit_FOUND})
  endif()
endif()

function(lapwing_cuda target)
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static)
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  if(LAPWING_TESTS) # whose model of a GPU reads the PTX
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress=false>)
  endif()
  if(LAPWING_WERROR)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
endfunction()
