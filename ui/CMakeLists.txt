add_compile_definitions(QT_NO_CAST_TO_ASCII QT_NO_KEYWORDS)

ocellus_module(ui/widgets QT PUBLIC Qt6::Widgets PRIVATE Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ui_widgets style PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})

ocellus_module(ui/preferences PRIVATE Qt6::Core engine_platform)

ocellus_module(ui/render PUBLIC Qt6::Gui engine_batch PRIVATE OpenCV::imgproc)
# At -O2, GCC 12 leaves the loop over a row's samples scalar.
set_source_files_properties(render/display.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")

ocellus_module(ui/model QT PUBLIC engine_batch engine_diagnostics_samples engine_document ui_render)
ocellus_module(ui/controllers QT PUBLIC engine_diagnostics_devices ui_model PRIVATE ui_preferences)
ocellus_module(ui/tasks QT PUBLIC ui_widgets ui_controllers)

# Panels know the model and the controllers, and not each other.
set(panel_needs PUBLIC ui_widgets ui_controllers)
ocellus_module(ui/panels/viewer QT ${panel_needs})
ocellus_module(ui/panels/pipeline QT ${panel_needs})
ocellus_module(ui/panels/sources QT ${panel_needs})
ocellus_module(ui/panels/camera QT ${panel_needs})
ocellus_module(ui/panels/results QT ${panel_needs})
ocellus_module(ui/panels/measure QT ${panel_needs} Qt6::Charts)
ocellus_module(ui/panels/display QT ${panel_needs})
ocellus_module(ui/panels/timeline QT ${panel_needs})
ocellus_module(ui/panels/devices QT ${panel_needs} engine_diagnostics_bench ui_tasks)
ocellus_module(ui/panels/lab QT ${panel_needs} QScintilla::QScintilla engine_diagnostics_lab engine_diagnostics_verify ui_tasks)
target_compile_options(ui_panels_lab PRIVATE -UQT_NO_KEYWORDS) # QScintilla's headers say "slots".
ocellus_module(ui/panels/export QT ${panel_needs})

ocellus_module(ui/shell QT
    PUBLIC ui_widgets ui_controllers
    PRIVATE ui_panels_camera ui_panels_devices ui_panels_display ui_panels_export ui_panels_lab ui_panels_measure ui_panels_pipeline ui_panels_results ui_panels_sources ui_panels_timeline ui_panels_viewer)
