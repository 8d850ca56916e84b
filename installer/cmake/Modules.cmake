if(WIN32)
    set(this_system windows)
    set(other_system linux)
else()
    set(this_system linux)
    set(other_system windows)
endif()

# Sets OUTPUT to a new include directory from which only the headers of FOLDER can be included. It holds a one-line
# header for each, which includes the real one.
function(ocellus_include_root output folder)
    string(REPLACE "/" "_" name ${folder})
    set(root ${PROJECT_BINARY_DIR}/headers/${name})
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*.h)
    foreach(header IN LISTS headers)
        file(CONFIGURE OUTPUT ${root}/${header} CONTENT "#include \"@PROJECT_SOURCE_DIR@/@header@\"\n" @ONLY)
    endforeach()
    set(${output} ${root} PARENT_SCOPE)
endfunction()

# Makes what moc generates part of the unity build. CMake 3.25 compiles it alone, which parses Qt's headers again.
function(join_moc_output target)
    set(moc_output ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp)
    set_source_files_properties(${moc_output} PROPERTIES HEADER_FILE_ONLY ON)
    file(CONFIGURE OUTPUT ${target}_moc.cpp CONTENT "#include \"@moc_output@\"\n" @ONLY)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_moc.cpp)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${target}_moc.cpp PROPERTIES SKIP_AUTOGEN ON)
endfunction()

# ocellus_module(FOLDER [QT] [PUBLIC library...] [PRIVATE library...])
#
# Makes the sources of the folder engine/base, except a main.cpp and test suites, into the library engine_base. Only
# its users can include its headers, so including a module that was not declared fails to compile. Of the subfolders
# "linux" and "windows", only the one for the target system is compiled.
function(ocellus_module folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "PUBLIC;PRIVATE")
    string(REPLACE "/" "_" target ${folder})
    ocellus_include_root(include_root ${folder})

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "(/main|/tests/.*_test)\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "/${folder}/${other_system}/")
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${include_root})
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_QT})
    if(arg_QT AND CMAKE_UNITY_BUILD)
        join_moc_output(${target})
    endif()
endfunction()

# ocellus_embed(TARGET FUNCTION FILE...)
#
# Makes a library whose `ocellus::FUNCTION()` lists the files' names and texts.
function(ocellus_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    set(script ${PROJECT_SOURCE_DIR}/installer/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}" -P ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        DEPENDS ${ARGN} ${script}
        VERBATIM)
    add_library(${target} STATIC ${output})
    target_link_libraries(${target} PRIVATE engine_base)
endfunction()
