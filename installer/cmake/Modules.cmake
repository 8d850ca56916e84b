# ocellus_module(FOLDER [QT] [PUBLIC library...] [PRIVATE library...])
#
# Makes the sources of the folder engine/base, except a main.cpp and test suites, into the library engine_base. Its
# headers are reached through a link in the build tree that only its users are told about, so including a module that
# was not declared fails to compile.
function(ocellus_module folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "PUBLIC;PRIVATE")
    string(REPLACE "/" "_" target ${folder})
    set(include_root ${PROJECT_BINARY_DIR}/include/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${include_root}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "(/main|/tests/.*_test)\\.cpp$")
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${include_root})
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_QT})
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
