add_compile_definitions(QT_NO_CAST_TO_ASCII QT_NO_KEYWORDS)

ocellus_module(ui/style QT PUBLIC Qt6::Widgets PRIVATE Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ui_style style PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})

ocellus_module(ui/workspace QT
    PUBLIC Qt6::Gui engine_annotate engine_devices engine_document engine_run engine_samples engine_sandbox
           engine_trace)
ocellus_module(ui/tasks QT PUBLIC ui_style ui_workspace)

# Panels know the workspace, and not each other.
set(panel_needs PUBLIC ui_style ui_workspace)
ocellus_module(ui/viewer QT ${panel_needs})
ocellus_module(ui/pipeline QT ${panel_needs})
ocellus_module(ui/sources QT ${panel_needs})
ocellus_module(ui/results QT ${panel_needs})
ocellus_module(ui/measure QT ${panel_needs} Qt6::Charts)
ocellus_module(ui/display QT ${panel_needs})
ocellus_module(ui/timeline QT ${panel_needs})
ocellus_module(ui/devices QT ${panel_needs} engine_bench ui_tasks)
ocellus_module(ui/lab QT ${panel_needs} QScintilla::QScintilla engine_lab engine_verify ui_tasks)
target_compile_options(ui_lab PRIVATE -UQT_NO_KEYWORDS) # QScintilla's headers say "slots".
ocellus_module(ui/export QT ${panel_needs})

ocellus_module(ui/shell QT
    PUBLIC ui_style ui_workspace
    PRIVATE ui_devices ui_display ui_export ui_lab ui_measure ui_pipeline ui_results ui_sources ui_timeline ui_viewer)
