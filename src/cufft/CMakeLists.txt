# The drop-in has a folder of its own, so that it shadows NVIDIA's library only where someone asks for it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fusefft_cufft SHARED ${sources})
set_target_properties(fusefft_cufft PROPERTIES
  OUTPUT_NAME cufft SOVERSION 12 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fusefft
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(fusefft_cufft PRIVATE ..)
target_include_directories(fusefft_cufft SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(fusefft_cufft PRIVATE fusefft_static fmt::fmt-header-only)
target_link_options(fusefft_cufft PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-Bsymbolic LINKER:--no-undefined)
install(TARGETS fusefft_cufft DESTINATION ${CMAKE_INSTALL_LIBDIR}/fusefft)
