# The test builds the example against an installed copy. This target is for the compiler's warnings and the linter.
add_executable(library-example ${PROJECT_SOURCE_DIR}/engine/api/example/main.cpp)
target_link_libraries(library-example PRIVATE ocellus-library)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(suite IN LISTS suites)
    string(REPLACE _test.py "" name library/${suite})
    add_suite_test(${name} ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python OCELLUS_BUILD=${PROJECT_BINARY_DIR}
        ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
    set_tests_properties(${name} PROPERTIES LABELS library)
endforeach()
