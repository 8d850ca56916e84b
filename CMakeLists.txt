cmake_minimum_required(VERSION 3.25)
project(Ocellus VERSION 0.1.0 DESCRIPTION "A workbench for GPU image analysis" LANGUAGES CXX)

option(OCELLUS_BUILD_TESTS "Build the tests" ON)
option(OCELLUS_FUZZ "Link the fuzzer, which needs Clang" OFF)
option(OCELLUS_SURF_DESCRIPTOR "Build the SURF descriptor, which may be under patent in some countries" ON)
option(OCELLUS_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/installer/cmake)
include(Toolchain)
include(Dependencies)
include(Modules)

add_subdirectory(kernels)
add_subdirectory(resources)
add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(installer)

if(OCELLUS_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
