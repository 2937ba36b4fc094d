# Compiles the built-in kernels, and makes an object of them for the library to hold.
add_executable(fusefft-prebuild)
fusefft_add_folders(fusefft-prebuild .)
target_link_libraries(fusefft-prebuild PRIVATE fusefft_objects)
set_target_properties(fusefft-prebuild PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(folder ${CMAKE_CURRENT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT ${folder}/built_in.cpp
  COMMAND fusefft-prebuild ${CUDAToolkit_BIN_DIR} ${folder}
  DEPENDS fusefft-prebuild
  VERBATIM)
add_library(fusefft_prebuilt OBJECT ${folder}/built_in.cpp)
target_link_libraries(fusefft_prebuilt PRIVATE fusefft_objects)
target_compile_options(fusefft_prebuilt PRIVATE -fno-lto "SHELL:-Xassembler \"-I${folder}\"")
