add_test(NAME Examples.FirstTransform COMMAND first_transform)
foreach(name circular_convolution radar radio speech microscopy mri long_convolution poisson)
  add_executable(example_${name} pipelines/${name}.cpp)
  target_link_libraries(example_${name} PRIVATE fusefft::fusefft)
  add_test(NAME Examples.${name} COMMAND example_${name})
endforeach()
if(TARGET fusefft::mpi)
  add_executable(distributed_poisson distributed_poisson.cpp)
  target_link_libraries(distributed_poisson PRIVATE fusefft::mpi)
endif()

if(NOT with_nvcc)
  return()
endif()

# Built for NVIDIA's library on purpose: it stands for a program that cannot be rebuilt.
add_executable(filter_with_kernel filter/with_kernel.cu)
target_link_libraries(filter_with_kernel PRIVATE CUDA::cufft)

add_executable(filter_with_callback filter/with_callback.cpp filter/multiply.cu)
target_link_libraries(filter_with_callback PRIVATE fusefft::cufft)

add_executable(filter_with_static_callback filter/with_callback.cpp filter/multiply.cu)
target_link_libraries(filter_with_static_callback PRIVATE fusefft::cufft_static)

set(fatbin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/multiply.fatbin)
add_custom_command(OUTPUT ${fatbin}
  COMMAND ${CMAKE_CUDA_COMPILER} -dc -fatbin -gencode arch=compute_75,code=lto_75
          -I${PROJECT_SOURCE_DIR}/include/fusefft/cufft ${CMAKE_CURRENT_SOURCE_DIR}/filter/multiply_lto.cu -o ${fatbin}
  DEPENDS filter/multiply_lto.cu VERBATIM)
add_executable(filter_with_lto_callback filter/with_lto_callback.cpp ${fatbin})
target_link_libraries(filter_with_lto_callback PRIVATE fusefft::cufft CUDA::cudart_static)
