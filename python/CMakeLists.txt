find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(fusefft_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN fusefft)
fusefft_add_folders(fusefft_python native)
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX ^nanobind)
set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(fusefft_python PRIVATE fusefft_static)
fusefft_link_own_runtime(fusefft_python)
fusefft_export_only(fusefft_python exports.map)
set(package ${CMAKE_CURRENT_BINARY_DIR}/fusefft)
set_target_properties(fusefft_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

# With this folder on PYTHONPATH, the package is imported from the checkout.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fusefft fusefft/*.py fusefft/*.pyi)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fusefft/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(NOT SKBUILD)
  return()
endif()

# The wheel. Each binary looks for NVRTC and nvJitLink where NVIDIA's wheels put them, beside the package.
set(nvidia nvidia/cu13/lib)
set_target_properties(fusefft_python PROPERTIES INSTALL_RPATH $ORIGIN/../${nvidia})
install(TARGETS fusefft_python DESTINATION fusefft COMPONENT wheel)
set_target_properties(fusefft_cli PROPERTIES INSTALL_RPATH $ORIGIN/../../${nvidia})
install(TARGETS fusefft_cli DESTINATION fusefft/bin COMPONENT wheel)
if(with_cuda)
  # A wheel cannot hold links, so it has the drop-in once, under the name that the command preloads.
  set_target_properties(fusefft_cufft PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../../${nvidia})
  install(PROGRAMS $<TARGET_FILE:fusefft_cufft> DESTINATION fusefft/lib/fusefft RENAME libfusefft_cufft.so COMPONENT wheel)
endif()
