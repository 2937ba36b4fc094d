add_executable(first_transform first_transform.cpp)
target_link_libraries(first_transform PRIVATE fusefft)
add_test(NAME Examples.FirstTransform COMMAND first_transform)

# Linked to NVIDIA's library on purpose: it stands for a program that cannot be rebuilt.
if(TARGET CUDA::cufft)
  add_executable(cufft_filter cufft_filter.cu)
  target_link_libraries(cufft_filter PRIVATE CUDA::cufft)
endif()
