add_library(fusefft_mock_driver SHARED mock_driver.cpp)
target_link_libraries(fusefft_mock_driver PRIVATE CUDA::toolkit)
set_target_properties(fusefft_mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# An RPATH, unlike a RUNPATH, comes before a real driver on LD_LIBRARY_PATH.
add_link_options(LINKER:--disable-new-dtags)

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

fusefft_add_tests(fusefft-driver-tests drop_in)
target_link_libraries(fusefft-driver-tests PRIVATE fusefft_cufft fusefft_mock_driver)

if(with_nvcc)
  target_sources(fusefft-driver-tests PRIVATE pointers/pointers_test.cpp)
  target_compile_definitions(fusefft-driver-tests PRIVATE LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")
  function(fusefft_add_device_code name architecture source)
    add_library(pointers_${name} MODULE ${source})
    set_target_properties(pointers_${name} PROPERTIES CUDA_ARCHITECTURES ${architecture}
      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(pointers_${name} PRIVATE $<COMPILE_ONLY:fusefft_cufft>)
    target_compile_options(pointers_${name} PRIVATE ${ARGN})
    add_dependencies(fusefft-driver-tests pointers_${name})
  endfunction()
  fusefft_add_device_code(known 90-real pointers/known.cu)
  fusefft_add_device_code(early 90-real pointers/known.cu -Xfatbin=-compress-all)
  fusefft_add_device_code(harmless 90-real pointers/harmless.cu -Xfatbin=-compress-all --compress-mode=speed)
  fusefft_add_device_code(stranger 90-real ../compilers/stranger.cu)
  fusefft_add_device_code(stranger_as_ptx 75-virtual ../compilers/stranger.cu)
endif()
