# The language, the warnings and the build's speed-ups.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Designated initializers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wold-style-cast -Woverloaded-virtual
                    -Wno-missing-field-initializers)
if(CMAKE_UNITY_BUILD)
    # Most of a source's time goes into the libraries' headers, so those of a target are all joined into one.
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
    # GCC takes a joined source for a header, where a private type would be a mistake.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
if(OCELLUS_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(WIN32)
    set(CMAKE_CXX_EXTENSIONS ON) # Otherwise MinGW hides the POSIX functions that it has.
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
    add_compile_options(-Wa,-mbig-obj)
    add_link_options(LINKER:--stack,8388608) # As on Linux
else()
    add_link_options(LINKER:--as-needed)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base folder, every checkout shares one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()
