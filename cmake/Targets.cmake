# Adds the C++ files of each folder to a target. A folder is compiled as one file, which halves the time of a build.
# So a name in an unnamed namespace must be unique in its folder.
function(fusefft_add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder ${ARGN})
    file(REAL_PATH ${folder} path)
    cmake_path(GET path FILENAME name)
    file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# For what runs among other people's libraries, whose C++ library may be older than the compiler's, or absent. Only the
# unwinder stays shared, since a process must have just one.
function(fusefft_link_own_runtime target)
  target_link_libraries(${target} PRIVATE -l:libstdc++.a gcc)
  target_link_options(${target} PRIVATE -static-libstdc++)
endfunction()

# Links a shared library so that it exports only what a version script names. Helper threads and caches outlive any one
# call, so it is never unloaded.
function(fusefft_export_only target script)
  file(REAL_PATH ${script} path)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${path})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${path}" LINKER:-z,nodelete)
endfunction()
