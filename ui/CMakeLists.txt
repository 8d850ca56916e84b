add_compile_definitions(QT_NO_CAST_TO_ASCII QT_NO_KEYWORDS)

ocellus_module(ui/style QT
    SOURCES elided_combo_box.cpp file_dialogs.cpp icons.cpp notice.cpp numerals.cpp panel.cpp slider.cpp theme.cpp
            widgets.cpp
    PUBLIC Qt6::Widgets
    PRIVATE Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ui_style style PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})

ocellus_module(ui/workspace QT
    SOURCES chores.cpp engine_bridge.cpp engine_bridge_devices.cpp engine_bridge_exports.cpp finding_focus.cpp
            kept_pictures.cpp kernel_desk.cpp kernel_sheet.cpp kernel_trust.cpp layer_words.cpp object_scan.cpp
            playback.cpp preview.cpp run_scan.cpp source_list.cpp source_runner.cpp survey.cpp volume_watch.cpp
            workspace.cpp workspace_edits.cpp workspace_measuring.cpp workspace_store.cpp
    PUBLIC Qt6::Gui engine_annotate engine_devices engine_document engine_run engine_samples engine_sandbox
           engine_trace)
ocellus_module(ui/tasks QT SOURCES task_dialog.cpp PUBLIC ui_style ui_workspace)

# Panels know the workspace, and not each other.
set(panel_needs PUBLIC ui_style ui_workspace)
ocellus_module(ui/viewer QT
    SOURCES appearance_strip.cpp image_view.cpp image_view_input.cpp match_painter.cpp pixel_grid.cpp plane_bar.cpp
            player_bar.cpp projection_pane.cpp section_pane.cpp tiled_picture.cpp view.cpp viewer_panel.cpp
            viewport.cpp volume_viewer.cpp welcome.cpp
            correcting_tool.cpp region_tool.cpp ruler_tool.cpp teaching_tool.cpp tool.cpp tool_strip.cpp
    ${panel_needs})
ocellus_module(ui/pipeline QT
    SOURCES kernel_form.cpp number_editor.cpp pipeline_panel.cpp setting_editor.cpp step_card.cpp step_picker.cpp
            text_editor.cpp weights_dialog.cpp
    ${panel_needs})
ocellus_module(ui/sources QT SOURCES sources_model.cpp sources_panel.cpp ${panel_needs})
ocellus_module(ui/results QT SOURCES findings_model.cpp number_delegate.cpp results_view.cpp ${panel_needs})
ocellus_module(ui/measure QT
    SOURCES card.cpp chart.cpp measure_panel.cpp regions_card.cpp ruler_card.cpp scale_card.cpp scores_card.cpp
            sizes_card.cpp
    ${panel_needs} Qt6::Charts)
ocellus_module(ui/display QT SOURCES display_panel.cpp histogram_view.cpp layer_row.cpp ${panel_needs})
ocellus_module(ui/timeline QT
    SOURCES kernel_table.cpp span_store.cpp span_track.cpp timeline_layout.cpp timeline_painter.cpp timeline_panel.cpp
            timeline_view.cpp timeline_words.cpp
    ${panel_needs})
ocellus_module(ui/devices QT
    SOURCES bench_dialog.cpp device_card.cpp device_details.cpp device_picker.cpp memory_limit.cpp speed_chart.cpp
    ${panel_needs} engine_bench ui_tasks)
ocellus_module(ui/lab QT
    SOURCES build_view.cpp compare_dialog.cpp comparison_chart.cpp kernel_editor.cpp lab_panel.cpp verify_dialog.cpp
    ${panel_needs} QScintilla::QScintilla engine_lab engine_verify ui_tasks)
target_compile_options(ui_lab PRIVATE -UQT_NO_KEYWORDS) # QScintilla's headers say "slots".
ocellus_module(ui/export QT
    SOURCES cluster_dialog.cpp export_contents.cpp export_dialog.cpp export_preview.cpp picture_courier.cpp
    ${panel_needs})

ocellus_module(ui/shell QT
    SOURCES commands.cpp commands_view.cpp documents.cpp main_window.cpp shortcut_list.cpp status_bar.cpp tab_order.cpp
    PUBLIC ui_style ui_workspace
    PRIVATE ui_devices ui_display ui_export ui_lab ui_measure ui_pipeline ui_results ui_sources ui_timeline ui_viewer)
