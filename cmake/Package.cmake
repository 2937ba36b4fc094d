# Installs what find_package(fusefft) and pkg-config read. Both work after the installation is moved.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fusefft)
configure_file(cmake/fusefft-config.cmake.in fusefft-config.cmake @ONLY)
write_basic_package_version_file(fusefft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT fusefft_targets NAMESPACE fusefft:: FILE fusefft-targets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/fusefft-config.cmake ${PROJECT_BINARY_DIR}/fusefft-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_package ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(packages fusefft)
if(CUDAToolkit_FOUND)
  list(APPEND packages fusefft-cufft)
endif()
foreach(package ${packages})
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
