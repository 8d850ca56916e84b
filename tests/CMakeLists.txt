find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

ocellus_module(tests/support PUBLIC Qt6::Test Qt6::Widgets engine_batch ui_render PRIVATE TIFF::TIFF ui_preferences)
# suite.cpp's `main` must stay in its own object file, so that the tools can link without it.
set_source_files_properties(support/suite.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(tests_support PUBLIC OCELLUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The tests keep out of the user's own cache and preferences. PoCL offers two devices, to switch between.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/run)
file(CHMOD ${CMAKE_CURRENT_BINARY_DIR}/run PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(test_environment
    QT_QPA_PLATFORM=offscreen
    XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}/run
    "POCL_DEVICES=pthread basic"
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
    XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data
    XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/config)

function(add_suite_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 1200)
endfunction()

# Makes one program of a folder, and one test of each FOLDER/NAME_test.cpp in it and in its subfolder for this system.
function(add_suites folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS")
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp ${folder}/${this_system}/*_test.cpp)
    list(TRANSFORM sources REPLACE ".*/(.+)_test\\.cpp" "\\1" OUTPUT_VARIABLE names)
    set(${folder}_suites ${names} PARENT_SCOPE)
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE tests_support ${arg_NEEDS})
    add_dependencies(test-${folder} ocellus-worker)
    set_target_properties(test-${folder} PROPERTIES AUTOMOC ON)
    foreach(name IN LISTS names)
        add_suite_test(${folder}/${name} test-${folder} ${name})
    endforeach()
endfunction()

add_suites(kernels NEEDS OpenCV::imgproc engine_diagnostics_bench engine_diagnostics_samples engine_diagnostics_verify)
add_suites(unit
    NEEDS Qt6::Svg ui_render engine_diagnostics_devices engine_document engine_diagnostics_lab engine_diagnostics_samples engine_sandbox engine_io
          engine_diagnostics_verify rapidcheck)
add_suites(engine
    NEEDS OpenCV::imgcodecs PkgConfig::COMPRESSION TIFF::TIFF ui_render engine_diagnostics_devices engine_diagnostics_lab engine_diagnostics_samples engine_sandbox
          engine_diagnostics_verify rapidcheck)
set_property(TEST engine/memory APPEND PROPERTY ENVIRONMENT POCL_MEMORY_LIMIT=1)
ocellus_module(tests/cli QT PUBLIC engine_diagnostics_samples tests_support)
add_suites(cli NEEDS Qt6::Svg tests_cli)
add_dependencies(test-cli ocellus ocellus-cli)
if(WIN32)
    return()
endif()

ocellus_module(tests/ui QT PUBLIC tests_support ui_shell)
add_suites(ui
    NEEDS engine_diagnostics_samples tests_ui ui_panels_devices ui_panels_display ui_panels_lab ui_panels_measure ui_panels_pipeline ui_panels_timeline ui_panels_viewer)
foreach(program test-cli test-ui)
    target_compile_definitions(${program} PRIVATE OCELLUS_ARAVIS=$<BOOL:${OCELLUS_ARAVIS}>)
endforeach()
add_suite_test(ui/finish-at-200 ${CMAKE_COMMAND} -E env QT_SCALE_FACTOR=2 $<TARGET_FILE:test-ui> finish)
set_property(TEST ui/workspaces APPEND PROPERTY ENVIRONMENT PYTHON=${Python_EXECUTABLE} PYTHONPATH=${PROJECT_BINARY_DIR}/python)
set_property(TEST ui/workspaces PROPERTY LABELS library)
add_suites(library NEEDS ocellus-library)
add_subdirectory(library)
add_subdirectory(fuzz)
add_subdirectory(tools)
add_library(faulty-driver MODULE faults/faulty_driver.cpp)
add_library(faulty-layer MODULE faults/faulty_layer.cpp)
target_include_directories(faulty-layer PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(test-cli PRIVATE OCELLUS_FAULTY_DRIVER="$<TARGET_FILE:faulty-driver>"
                                            OCELLUS_FAULTY_LAYER="$<TARGET_FILE:faulty-layer>")
set_property(TEST ui/lab APPEND PROPERTY ENVIRONMENT
    OPENCL_LAYERS=$<TARGET_FILE:faulty-layer> FAULT=loss FAULT_TRIGGER=${CMAKE_CURRENT_BINARY_DIR}/run/lose-the-device)
set_property(TEST ui/first_run APPEND PROPERTY ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:faulty-layer> FAULT=lose)
add_dependencies(test-ui faulty-layer ocellus-cli)
add_dependencies(test-cli faulty-driver faulty-layer)

# PoCL runs a group's work-items one after another, which hides races. Oclgrind reports them, but exits 0 after that.
find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
    message(WARNING "Oclgrind was not found, so the kernels will not be checked for races")
    return()
endif()
foreach(shapes cpu default nvidia amd)
    set(suites ${kernels_suites})
    if(shapes STREQUAL amd)
        # The rest of this table, and of Intel's, is the default one or a candidate of the tuner.
        set(suites match particles preparation)
    endif()
    foreach(suite IN LISTS suites)
        set(name oclgrind/${shapes}/${suite})
        set(local_memory 32768)
        if(shapes STREQUAL nvidia OR suite STREQUAL tuning)
            set(local_memory 49152)
        endif()
        add_suite_test(${name} ${CMAKE_COMMAND} -E env OCELLUS_SHAPES=${shapes}
            ${OCLGRIND} --data-races --uniform-writes --check-api --local-mem-size ${local_memory} --num-threads 1
            $<TARGET_FILE:test-kernels> ${suite})
        set_tests_properties(${name} PROPERTIES LABELS oclgrind FAIL_REGULAR_EXPRESSION
            "Invalid (read|write)|data race|divergence|Entity:|OCLGRIND FATAL|Oclgrind - ")
    endforeach()
endforeach()
