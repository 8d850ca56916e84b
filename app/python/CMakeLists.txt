# Assembles the package in python/ocellus of the build folder, where it can be imported, and packs that as the wheel.
set(package ${PROJECT_BINARY_DIR}/python/ocellus)
set(scripts ${PROJECT_SOURCE_DIR}/installer/python)

Python_add_library(python-module MODULE WITH_SOABI buffers.cpp module.cpp)
target_include_directories(python-module PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(python-module PRIVATE engine_api pybind11::headers)
target_link_options(python-module PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(python-module PROPERTIES OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden)

add_custom_target(python-package ALL
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/ocellus ${package}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:python-module> $<TARGET_FILE:ocellus-worker> ${package}
    COMMAND Python::Interpreter -B ${scripts}/write_stubs.py ${package}
    VERBATIM)
add_dependencies(python-package python-module ocellus-worker)

add_custom_target(wheel
    COMMAND Python::Interpreter -B ${scripts}/wheel_backend.py ${package} ${PROJECT_BINARY_DIR}
    VERBATIM)
add_dependencies(wheel python-package)
