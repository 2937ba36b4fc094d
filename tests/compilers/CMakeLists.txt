# The same programs as each compiler builds them from the command line. tests/programs/test_compilers.py runs them.
find_program(FUSEFFT_CLANG clang++-22 DOC "clang++ 22, for the tests of programs that it builds")
set(filter ${PROJECT_SOURCE_DIR}/examples/filter)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(folder ${PROJECT_BINARY_DIR}/compilers)
file(MAKE_DIRECTORY ${folder})
file(GLOB inputs CONFIGURE_DEPENDS *.cu *.cpp build.sh ${filter}/* ${PROJECT_SOURCE_DIR}/include/fusefft/cufft/*)

set(compilers nvcc)
if(FUSEFFT_CLANG)
  list(APPEND compilers clang-new clang-old)
endif()
foreach(compiler ${compilers})
  add_custom_command(OUTPUT ${folder}/${compiler}/built
    COMMAND ${CMAKE_COMMAND} -E env NVCC=${CMAKE_CUDA_COMPILER} CLANG=${FUSEFFT_CLANG} CXX=${CMAKE_CXX_COMPILER}
            DROP_IN=$<TARGET_FILE_DIR:fusefft_cufft> CUDA_LIBRARIES=${CUDAToolkit_LIBRARY_DIR}
            ${here}/build.sh ${compiler} ${folder}/${compiler}
    DEPENDS ${inputs} fusefft_cufft fusefft_cufft_static
    COMMENT "Building cuFFT programs with ${compiler}" VERBATIM)
  list(APPEND built ${folder}/${compiler}/built)
endforeach()
add_custom_target(fusefft_compilers ALL DEPENDS ${built})
