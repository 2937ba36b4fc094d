find_package(GTest REQUIRED)
find_package(Boost CONFIG QUIET COMPONENTS context)
find_library(FFTW_LONG_DOUBLE NAMES libfftw3l.a fftw3l REQUIRED)
include(GoogleTest)

# GoogleTest's macros take three times as long to compile with optimisation, and the time is spent in the library.
function(fusefft_add_test_folders target)
  fusefft_add_folders(${target} ${ARGN})
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${target} PRIVATE fusefft_harness)
endfunction()

function(fusefft_add_tests program)
  add_executable(${program})
  fusefft_add_test_folders(${program} ${ARGN})
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -Huge.*:Soak.*)
endfunction()

add_library(fusefft_harness STATIC)
fusefft_add_folders(fusefft_harness harness)
target_include_directories(fusefft_harness PUBLIC .)
target_compile_definitions(fusefft_harness PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(fusefft_harness PUBLIC fusefft_internal GTest::gmock_main ${FFTW_LONG_DOUBLE})

# One suite, which each program that links it runs on its own back ends.
add_library(fusefft_suite OBJECT)
fusefft_add_test_folders(fusefft_suite suite)

fusefft_add_tests(fusefft-tests unit)
target_link_libraries(fusefft-tests PRIVATE fusefft_suite fusefft_shapes)

if(TARGET Boost::context)
  add_subdirectory(emulator)
else()
  message(STATUS "FuseFFT: leaving out the tests on the emulator, without Boost.Context")
endif()

if(with_cuda)
  fusefft_add_tests(fusefft-cuda-tests cuda)
  target_link_libraries(fusefft-cuda-tests PRIVATE fusefft_suite CUDA::cudart_static)
  # These measure the GPU's memory, or take all of it.
  gtest_discover_tests(fusefft-cuda-tests DISCOVERY_MODE PRE_TEST TEST_FILTER Huge.*:Soak.* PROPERTIES RUN_SERIAL ON)

  add_subdirectory(fuzz)
  add_subdirectory(mock_driver)
endif()

if(with_nvcc)
  add_executable(fusefft-sweep)
  fusefft_add_test_folders(fusefft-sweep sweep)
  target_link_libraries(fusefft-sweep PRIVATE fusefft_contestant CLI11::CLI11)
  add_test(NAME Sweep.cpu COMMAND fusefft-sweep cpu --step 23)
  add_test(NAME Sweep.compiles COMMAND fusefft-sweep --compile-for H100 --step 499)
  add_test(NAME Sweep.gpu COMMAND fusefft-sweep gpu quick --step 499)
  set_tests_properties(Sweep.gpu PROPERTIES SKIP_RETURN_CODE 77 DEPENDS Sweep.compiles)

  fusefft_add_tests(fusefft-cufft-tests cufft)
  target_sources(fusefft-cufft-tests PRIVATE cufft/pointer_callbacks.cu)
  target_compile_definitions(fusefft-cufft-tests PRIVATE TOOLKIT_INCLUDE_DIR="${toolkit_headers}")
  target_link_libraries(fusefft-cufft-tests PRIVATE fusefft_cufft CUDA::cudart_static CUDA::nvrtc)

  fusefft_add_tests(fusefft-differential-tests differential)
  target_link_libraries(fusefft-differential-tests PRIVATE fusefft_contestant)

  add_subdirectory(compilers)
endif()

if(TARGET fusefft::mpi)
  add_subdirectory(mpi)
endif()

find_package(Python REQUIRED)
# These take longest, so CTest is to start them first.
function(fusefft_add_pytest name)
  add_test(NAME ${name} COMMAND Python::Interpreter -m pytest -ra ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600 COST 1000
    ENVIRONMENT "FUSEFFT_BUILD=${PROJECT_BINARY_DIR};CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
endfunction()
fusefft_add_pytest(Programs tests/programs)
if(FUSEFFT_BUILD_PYTHON)
  fusefft_add_pytest(Python tests/python)
  set_property(TEST Python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
