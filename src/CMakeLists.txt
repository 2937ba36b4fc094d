add_library(fusefft_objects OBJECT
  problem/factors.cpp problem/footprint.cpp problem/route.cpp problem/transform.cpp problem/validate.cpp
  cpu/convolution_tables.cpp cpu/cpu_backend.cpp cpu/cpu_plan.cpp cpu/stockham.cpp cpu/unit_roots.cpp
  api/any_plan.cpp api/backends.cpp api/blueprints.cpp api/buffer.cpp api/diagnostics.cpp)
target_include_directories(fusefft_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(fusefft_objects PRIVATE FUSEFFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(fusefft_objects PUBLIC fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})

add_library(fusefft SHARED $<TARGET_OBJECTS:fusefft_objects>)
add_library(fusefft_static STATIC $<TARGET_OBJECTS:fusefft_objects>)
set_target_properties(fusefft PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(fusefft_static PROPERTIES OUTPUT_NAME fusefft)
foreach(library fusefft fusefft_static)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
install(TARGETS fusefft fusefft_static)
