add_library(fusefft_mock_driver SHARED mock_driver.cpp)
target_link_libraries(fusefft_mock_driver PRIVATE CUDA::toolkit)
set_target_properties(fusefft_mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The library again, instrumented. It is not optimised, which halves the time to build it. The vector code and the
# generated files have no state, and come from the archive.
add_executable(fusefft-thread-tests threads_test.cpp)
set(folders ${library_folders} cuda cufft)
list(TRANSFORM folders PREPEND ../../src/)
fusefft_add_test_folders(fusefft-thread-tests ${folders})
target_include_directories(fusefft-thread-tests PRIVATE ${PROJECT_SOURCE_DIR}/include/fusefft/cufft)
target_compile_definitions(fusefft-thread-tests PRIVATE $<TARGET_PROPERTY:fusefft_objects,COMPILE_DEFINITIONS>)
target_compile_options(fusefft-thread-tests PRIVATE -fsanitize=thread)
target_link_options(fusefft-thread-tests PRIVATE -fsanitize=thread LINKER:--no-as-needed)
target_link_libraries(fusefft-thread-tests PRIVATE fusefft_mock_driver)
# The sanitizer needs parts of the address space that a random layout may take.
add_test(NAME Threads COMMAND setarch -R $<TARGET_FILE:fusefft-thread-tests>)
