# Compiles kernels with the library's own planner and NVRTC, and makes an object of them for the library to hold.
add_executable(fusefft-prebuild)
fusefft_add_folders(fusefft-prebuild .)
target_link_libraries(fusefft-prebuild PRIVATE fusefft_objects)
set_target_properties(fusefft-prebuild PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(FUSEFFT_FATBINARY fatbinary HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT ${folder}/prebuilt_images.cpp
  COMMAND fusefft-prebuild ${FUSEFFT_FATBINARY} ${folder} ${FUSEFFT_PREBUILT_GPUS}
  DEPENDS fusefft-prebuild
  VERBATIM)
add_library(fusefft_prebuilt OBJECT ${folder}/prebuilt_images.cpp)
target_link_libraries(fusefft_prebuilt PRIVATE fusefft_objects)
target_compile_options(fusefft_prebuilt PRIVATE -fno-lto "SHELL:-Xassembler \"-I${folder}\"")
