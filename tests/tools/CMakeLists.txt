# These three work the real window as the tests do, and so are built with them.
add_executable(window-bench window_bench.cpp)
target_link_libraries(window-bench PRIVATE tests_ui ui_panels_timeline ui_panels_viewer)

add_executable(screenshots screenshots.cpp)
target_link_libraries(screenshots PRIVATE engine_diagnostics_lab tests_ui ui_panels_timeline ui_panels_viewer)

add_executable(random-user random_user.cpp)
target_link_libraries(random-user PRIVATE tests_ui ui_panels_viewer)

add_executable(kernel-programs kernel_programs.cpp)
target_link_libraries(kernel-programs PRIVATE engine_diagnostics_devices engine_plan)
