add_executable(fusefft_cli)
fusefft_add_folders(fusefft_cli .)
set_target_properties(fusefft_cli PROPERTIES OUTPUT_NAME fusefft)
target_include_directories(fusefft_cli PRIVATE ..)
# Only their headers are used. The commands that need the libraries load them.
find_path(FUSEFFT_SNDFILE_HEADERS sndfile.h REQUIRED)
find_path(FUSEFFT_CAIRO_HEADERS cairo.h PATH_SUFFIXES cairo REQUIRED)
target_include_directories(fusefft_cli SYSTEM PRIVATE ${FUSEFFT_SNDFILE_HEADERS} ${FUSEFFT_CAIRO_HEADERS})
target_link_libraries(fusefft_cli PRIVATE fusefft_static CLI11::CLI11)
# It has to start in any environment, such as conda's with its own older C++ library.
target_link_options(fusefft_cli PRIVATE -static-libstdc++)
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(fusefft_cli PRIVATE FUSEFFT_LIBRARIES_FROM_PROGRAMS="${libraries_from_programs}")
install(TARGETS fusefft_cli)
