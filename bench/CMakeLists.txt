add_library(fusefft_shapes STATIC ../src/cli/shapes.cpp)
target_include_directories(fusefft_shapes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fusefft_shapes PUBLIC fusefft_internal)

find_library(FFTW_MPI NAMES libfftw3_mpi.a fftw3_mpi)
if(TARGET fusefft::mpi AND FFTW_MPI)
  find_library(FFTW_DOUBLE NAMES libfftw3.a fftw3 REQUIRED)
  add_executable(fusefft-bench-mpi mpi_main.cpp)
  target_link_libraries(fusefft-bench-mpi PRIVATE ${FFTW_MPI} ${FFTW_DOUBLE} fusefft::mpi fusefft_internal)
endif()

if(NOT with_nvcc)
  return()
endif()

add_library(fusefft_timing STATIC difference.cu timing.cpp)
target_link_libraries(fusefft_timing PUBLIC fusefft_shapes CUDA::cudart_static)

add_library(fusefft_contestant STATIC contestant.cpp)
target_compile_definitions(fusefft_contestant PRIVATE TOOLKIT_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
target_link_libraries(fusefft_contestant PUBLIC fusefft_timing)
add_dependencies(fusefft_contestant fusefft_cufft)

# Optimising CLI11 takes longer than all the rest of a program, and these files only start work on the GPU.
set_source_files_properties(bench_main.cpp tune_main.cpp pipelines/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(fusefft-bench bench_main.cpp measure.cpp)
target_link_libraries(fusefft-bench PRIVATE fusefft_contestant CLI11::CLI11)

add_executable(fusefft-bench-pipelines)
fusefft_add_folders(fusefft-bench-pipelines pipelines)
target_link_libraries(fusefft-bench-pipelines PRIVATE fusefft_contestant CLI11::CLI11)

add_executable(fusefft-time-plans time_plans.cpp)
target_link_libraries(fusefft-time-plans PRIVATE fusefft_contestant)

add_executable(fusefft-tune contenders.cpp fit.cpp tune_main.cpp)
target_link_libraries(fusefft-tune PRIVATE fusefft_timing CLI11::CLI11)

# compare.py builds this against each library where it runs. Here it is only kept compiling.
add_library(fusefft_time_callbacks OBJECT callbacks/time_callbacks.cu)
target_link_libraries(fusefft_time_callbacks PRIVATE fusefft::cufft)
