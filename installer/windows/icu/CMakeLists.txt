# ICU's common library without its data, which conversions between Unicode's own encodings do not need.
cmake_minimum_required(VERSION 3.25)
project(icu CXX)

set(CMAKE_CXX_STANDARD 17)
file(GLOB sources ${SOURCE}/common/*.cpp ${SOURCE}/stubdata/*.cpp)
add_library(icuuc SHARED ${sources})
target_include_directories(icuuc PRIVATE ${SOURCE}/common)
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_DATA_IMPLEMENTATION
    UCONFIG_NO_BREAK_ITERATION UCONFIG_NO_FILE_IO UCONFIG_NO_IDNA UCONFIG_NO_LEGACY_CONVERSION UCONFIG_NO_SERVICE)
install(TARGETS icuuc)
install(DIRECTORY ${SOURCE}/common/unicode TYPE INCLUDE)
