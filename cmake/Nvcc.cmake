# Some examples, benchmarks and tests have kernels of their own. The library needs no nvcc, so they are left out if it
# cannot run, as where it refuses the only host compiler.
set(with_nvcc OFF)
if(with_cuda)
  set(probe ${PROJECT_BINARY_DIR}/nvcc-probe)
  file(WRITE ${probe}.cu "")
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -E ${probe}.cu -o ${probe}.ii
    RESULT_VARIABLE status ERROR_VARIABLE complaint)
  if(status EQUAL 0)
    set(with_nvcc ON)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "")
    set(CMAKE_CUDA_STANDARD 17)
    enable_language(CUDA)
  else()
    message(STATUS "FuseFFT: leaving out the programs that need nvcc. Name a host compiler that it accepts in the "
      "environment variable NVCC_CCBIN. It said:\n${complaint}")
  endif()
endif()
