# The drop-in has folders of its own, so that it shadows NVIDIA's library and headers only where someone asks for it.
set(header_folder ${PROJECT_SOURCE_DIR}/include/fusefft/cufft)
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fusefft)

add_library(fusefft_cufft_objects OBJECT)
fusefft_add_folders(fusefft_cufft_objects .)
target_include_directories(fusefft_cufft_objects PUBLIC ${header_folder})
target_link_libraries(fusefft_cufft_objects PRIVATE fusefft_objects)
list(APPEND objects $<TARGET_OBJECTS:fusefft_cufft_objects>)

add_library(fusefft_cufft SHARED ${objects})
set_target_properties(fusefft_cufft PROPERTIES SOVERSION 12)
fusefft_export_only(fusefft_cufft exports.map)
fusefft_link_own_runtime(fusefft_cufft)
target_link_options(fusefft_cufft PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)

# The archive holds one object with its own C++ library, in which all but the interface is local. Unique symbols can be
# made so only once they are weak.
add_custom_command(OUTPUT cufft.o
  COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -Wl,--force-group-allocation ${objects} -l:libstdc++.a -lgcc -o cufft.o
  COMMAND ${CMAKE_OBJCOPY} --strip-debug --wildcard --weaken-symbol=_Z* cufft.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=cufft* --keep-global-symbol=fusefft_*_file
          --keep-global-symbol=fusefft_last_error cufft.o
  DEPENDS fusefft_objects fusefft_prebuilt fusefft_cufft_objects ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(fusefft_cufft_static STATIC cufft.o)
set_target_properties(fusefft_cufft_static PROPERTIES LINKER_LANGUAGE CXX)
# Every program needs the runtime for its memory, and a static one wants it static.
target_link_libraries(fusefft_cufft_static INTERFACE CUDA::cudart_static)

file(GLOB headers CONFIGURE_DEPENDS ${header_folder}/*.h)
foreach(name cufft cufft_static)
  set(library fusefft_${name})
  add_library(fusefft::${name} ALIAS ${library})
  # nvcc searches the toolkit before any system folder, so our headers must not be in one.
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${name} EXPORT_NO_SYSTEM ON
    LIBRARY_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
  target_sources(${library} INTERFACE FILE_SET HEADERS BASE_DIRS ${header_folder} FILES ${headers})
  target_link_libraries(${library} INTERFACE CUDA::toolkit PRIVATE ${system_libraries})
  install(TARGETS ${library} EXPORT fusefft_targets DESTINATION ${CMAKE_INSTALL_LIBDIR}/fusefft
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fusefft/cufft)
endforeach()

# A name that only our library has, for `fusefft run`.
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK libcufft.so.12 ${folder}/libfusefft_cufft.so SYMBOLIC)
install(FILES ${folder}/libfusefft_cufft.so DESTINATION ${CMAKE_INSTALL_LIBDIR}/fusefft)
