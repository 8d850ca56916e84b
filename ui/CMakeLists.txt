add_compile_definitions(QT_NO_CAST_TO_ASCII QT_NO_KEYWORDS)

ocellus_module(ui/style QT
    SOURCES icons.cpp panel.cpp slider.cpp theme.cpp widgets.cpp
    PUBLIC Qt6::Widgets
    PRIVATE Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ui_style style PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})

ocellus_module(ui/workspace QT
    SOURCES engine_bridge.cpp object_scan.cpp playback.cpp preview.cpp volume_watch.cpp workspace.cpp
    PUBLIC Qt6::Gui engine_annotate engine_run engine_samples
    PRIVATE engine_document)

# Panels know the workspace, and not each other.
set(panel_needs PUBLIC ui_style ui_workspace)
ocellus_module(ui/viewer QT
    SOURCES appearance_strip.cpp image_view.cpp match_painter.cpp notice.cpp plane_bar.cpp player_bar.cpp
            projection_pane.cpp section_pane.cpp view.cpp viewer_panel.cpp volume_viewer.cpp welcome.cpp
    ${panel_needs})
ocellus_module(ui/pipeline QT
    SOURCES number_editor.cpp pipeline_panel.cpp setting_editor.cpp step_card.cpp weights_dialog.cpp
    ${panel_needs})
ocellus_module(ui/sources QT SOURCES sources_panel.cpp ${panel_needs})
ocellus_module(ui/results QT SOURCES findings_model.cpp results_view.cpp ${panel_needs})
ocellus_module(ui/timeline QT SOURCES span_store.cpp timeline_panel.cpp timeline_view.cpp ${panel_needs})
ocellus_module(ui/devices QT SOURCES device_details.cpp device_picker.cpp memory_limit.cpp ${panel_needs})
ocellus_module(ui/export QT SOURCES export_dialog.cpp ${panel_needs})

ocellus_module(ui/shell QT
    SOURCES commands.cpp main_window.cpp status_bar.cpp
    PUBLIC ui_style ui_workspace
    PRIVATE ui_devices ui_export ui_pipeline ui_results ui_sources ui_timeline ui_viewer)
