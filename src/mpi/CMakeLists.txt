# It is static, since it uses parts of the library that the shared one hides.
add_library(fusefft_mpi STATIC)
fusefft_add_folders(fusefft_mpi .)
add_library(fusefft::mpi ALIAS fusefft_mpi)
set_target_properties(fusefft_mpi PROPERTIES EXPORT_NAME mpi)
target_include_directories(fusefft_mpi PRIVATE ..)
target_link_libraries(fusefft_mpi PUBLIC fusefft_static MPI::MPI_CXX)
install(TARGETS fusefft_mpi EXPORT fusefft_mpi_targets)
install(EXPORT fusefft_mpi_targets NAMESPACE fusefft:: FILE fusefft-mpi-targets.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/fusefft)
