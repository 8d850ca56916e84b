add_executable(ocellus-worker worker/main.cpp)
target_link_libraries(ocellus-worker PRIVATE engine_diagnostics_devices engine_io engine_sandbox)
if(NOT WIN32)
    add_dependencies(ocellus-library ocellus-worker)
    if(OCELLUS_BUILD_PYTHON OR OCELLUS_BUILD_TESTS)
        add_subdirectory(python)
    endif()
endif()
if(NOT OCELLUS_BUILD_PROGRAMS)
    return()
endif()

ocellus_module(app/options PUBLIC engine_io engine_sandbox engine_document PRIVATE CLI11::CLI11 engine_batch)

ocellus_module(app/cli
    PUBLIC app_options ui_preferences ui_render engine_diagnostics_bench engine_document engine_batch
    PRIVATE CLI11::CLI11 Qt6::Gui engine_diagnostics_devices engine_diagnostics_lab engine_diagnostics_samples engine_shards engine_diagnostics_verify
            nlohmann_json::nlohmann_json)

add_executable(ocellus-cli cli/main.cpp)
target_link_libraries(ocellus-cli PRIVATE CLI11::CLI11 app_cli engine_batch)

add_executable(ocellus WIN32 gui/main.cpp)
target_link_libraries(ocellus PRIVATE CLI11::CLI11 app_options ui_preferences ui_shell)
set_target_properties(ocellus PROPERTIES qt_no_entrypoint ON) # MinGW starts a window's program at main() too.
add_dependencies(ocellus ocellus-worker)
add_dependencies(ocellus-cli ocellus-worker)
