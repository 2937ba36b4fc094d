fusefft_add_tests(fusefft-emulator-tests .)
file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/kernels/intrinsics.hpp intrinsics_digest)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/intrinsics.hpp)
target_compile_definitions(fusefft-emulator-tests PRIVATE
  EMULATOR_COMPILER="${CMAKE_CXX_COMPILER}" EMULATOR_DIGEST="${intrinsics_digest}"
  EMULATOR_CACHE="${CMAKE_CURRENT_BINARY_DIR}/kernels")
set_property(SOURCE grid.cpp PROPERTY COMPILE_OPTIONS -O2)
target_link_libraries(fusefft-emulator-tests PRIVATE fusefft_suite Boost::context)
target_link_options(fusefft-emulator-tests PRIVATE -fsanitize=address)

if(with_cuda)
  fusefft_add_folders(fusefft-emulator-tests ../emulated_drop_in)
  target_sources(fusefft-emulator-tests PRIVATE ../cufft/descriptors_test.cpp)
  target_link_libraries(fusefft-emulator-tests PRIVATE fusefft_cufft_objects)
endif()
