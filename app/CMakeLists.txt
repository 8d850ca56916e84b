ocellus_module(app/options
    SOURCES man_page.cpp shared_options.cpp
    PUBLIC engine_io
    PRIVATE CLI11::CLI11 engine_document engine_run)

ocellus_module(app/cli
    SOURCES accuracy.cpp batch_commands.cpp bench.cpp console.cpp device_choice.cpp devices.cpp example.cpp fonts.cpp
            info.cpp interruption.cpp merge.cpp ops.cpp parsing.cpp run.cpp run_options.cpp sample.cpp submit.cpp tune.cpp
    PUBLIC app_options engine_bench engine_document engine_run
    PRIVATE CLI11::CLI11 Qt6::Gui engine_devices engine_lab engine_samples engine_shards engine_verify
            nlohmann_json::nlohmann_json)

add_executable(ocellus-cli cli/main.cpp)
target_link_libraries(ocellus-cli PRIVATE CLI11::CLI11 app_cli engine_child engine_run)

add_executable(ocellus gui/main.cpp)
target_link_libraries(ocellus PRIVATE CLI11::CLI11 app_options engine_child ui_shell)
