# A user's project, which tests/programs/test_install.py builds outside the checkout.
cmake_minimum_required(VERSION 4.4)
project(User LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)

if(FUSEFFT_SOURCE)
  add_subdirectory(${FUSEFFT_SOURCE} fusefft)
else()
  find_package(fusefft 0.1 REQUIRED)
endif()

add_executable(static_user user.cpp)
target_link_libraries(static_user PRIVATE fusefft::cufft_static)

add_executable(shared_user user.cpp)
target_link_libraries(shared_user PRIVATE fusefft::cufft CUDA::cudart_static)

add_executable(native_user first_transform.cpp)
target_link_libraries(native_user PRIVATE fusefft::fusefft)
