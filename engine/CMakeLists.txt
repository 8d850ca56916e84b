ocellus_module(engine/core
    SOURCES cache_entry.cpp child_process.cpp countdown.cpp error.cpp files.cpp findings.cpp geometry.cpp image.cpp
            matrix.cpp pipeline.cpp settings.cpp shard.cpp text.cpp version.cpp worker_pool.cpp
    PUBLIC fmt::fmt OpenCV::core Threads::Threads)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_VERSION="${PROJECT_VERSION}")

ocellus_module(engine/measure
    SOURCES assignment.cpp brightness.cpp corrections.cpp ledger.cpp measurer.cpp population.cpp protocol.cpp
            quantities.cpp regions.cpp rim.cpp statistics.cpp tracker.cpp trails.cpp units.cpp whole_frame.cpp
    PUBLIC engine_core)

ocellus_module(engine/cl
    SOURCES device.cpp device_info.cpp driver_probe.cpp event.cpp guarded_device.cpp kernel_source.cpp opencl.cpp
            program_cache.cpp recorder.cpp tuning.cpp
    PUBLIC engine_core
    PRIVATE ${CMAKE_DL_LIBS} OpenCL::OpenCL kernel_files nlohmann_json::nlohmann_json tuning_files)

# Operations are found as their kernels are, so that a new one is named only in the list of operations.
file(GLOB_RECURSE operations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ops ops/*.cpp)
ocellus_module(engine/ops
    SOURCES ${operations}
    PUBLIC engine_cl engine_core engine_measure
    PRIVATE OpenCV::calib3d OpenCV::imgproc kernel_rules)
# Every operation calls its private parts `record` and `expect`, so they cannot be joined in a unity build.
foreach(source IN LISTS operations)
    file(STRINGS ops/${source} definition REGEX "^Operation [A-Za-z0-9]+Operation\\(")
    if(definition)
        set_source_files_properties(ops/${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
endforeach()
target_compile_definitions(engine_ops PUBLIC OCELLUS_SURF_DESCRIPTOR=$<IF:$<BOOL:${OCELLUS_SURF_DESCRIPTOR}>,true,false>)

ocellus_module(engine/io
    SOURCES file_type.cpp hyperstack.cpp inputs.cpp orientation.cpp raw_samples.cpp
            still_header.cpp still_reader.cpp still_writer.cpp
            npy_reader.cpp npy_writer.cpp
            imagej_description.cpp ome_description.cpp tiff_file.cpp tiff_page.cpp tiff_reader.cpp tiff_writer.cpp
            ffmpeg.cpp video_decoder.cpp video_index.cpp video_reader.cpp video_writer.cpp
            appearances_writer.cpp csv.cpp findings_csv.cpp json_text.cpp output_series.cpp picture_writer.cpp
            results_writer.cpp roi_writer.cpp statistics_writers.cpp
    PUBLIC engine_core engine_measure
    PRIVATE OpenCV::imgcodecs OpenCV::imgproc PkgConfig::FFMPEG PkgConfig::MINIZIP Qt6::Core TIFF::TIFF
            nlohmann_json::nlohmann_json)

ocellus_module(engine/document
    SOURCES command.cpp input_json.cpp json_file.cpp part_file.cpp pipeline_file.cpp protocol_json.cpp
            submit_script.cpp workspace_file.cpp
    PUBLIC engine_core engine_measure
    PRIVATE nlohmann_json::nlohmann_json)

ocellus_module(engine/annotate
    SOURCES annotate.cpp display.cpp lettering.cpp marks.cpp pdf_pages.cpp picking.cpp plot.cpp report_writer.cpp
            svg_writer.cpp
    PUBLIC Qt6::Gui engine_core engine_io
    PRIVATE OpenCV::imgproc)
# At -O2, GCC 12 leaves the loop over a row's samples scalar.
set_source_files_properties(annotate/display.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")

ocellus_module(engine/trace
    SOURCES profile.cpp trace_file.cpp trace_writer.cpp
    PUBLIC engine_core
    PRIVATE engine_io nlohmann_json::nlohmann_json)

ocellus_module(engine/sandbox
    SOURCES arrays.cpp binary.cpp build_log.cpp kernel_text.cpp sandbox.cpp sandbox_service.cpp signature.cpp
    PUBLIC engine_cl engine_core
    PRIVATE Qt6::Core engine_io engine_ops)

ocellus_module(engine/run
    SOURCES batch.cpp batch_plan.cpp commands.cpp compiler.cpp errand.cpp executor.cpp fetched_lists.cpp fleet.cpp
            flight.cpp frame_dealer.cpp journey.cpp measuring.cpp memory_budget.cpp memory_estimate.cpp own_kernels.cpp
            planner.cpp report_method.cpp route.cpp routine.cpp setting_files.cpp sighting.cpp stage.cpp stream.cpp
            study.cpp tables.cpp tiled_run.cpp tiling.cpp volume.cpp workshop.cpp
    PUBLIC engine_cl engine_core engine_io engine_ops
    PRIVATE engine_annotate engine_document engine_sandbox engine_trace)

ocellus_module(engine/shards
    SOURCES merge.cpp sharding.cpp slurm.cpp split_run.cpp submission.cpp
    PUBLIC engine_run
    PRIVATE Qt6::Core engine_document engine_sandbox)

ocellus_module(engine/samples
    SOURCES hardships.cpp samples.cpp scenes.cpp
    PUBLIC engine_core
    PRIVATE OpenCV::imgproc engine_io)

ocellus_module(engine/bench
    SOURCES accuracy.cpp answer.cpp benchmark.cpp cases.cpp measure.cpp peers.cpp stack.cpp timing.cpp tuner.cpp
    PUBLIC engine_run
    PRIVATE OpenCV::features2d OpenCV::imgproc Qt6::Core engine_samples engine_verify nlohmann_json::nlohmann_json
            tuning_files)

ocellus_module(engine/verify SOURCES difference.cpp pairing.cpp verify.cpp PUBLIC engine_run)

ocellus_module(engine/devices
    SOURCES census.cpp drivers.cpp gauge.cpp records.cpp self_test.cpp
    PUBLIC engine_cl
    PRIVATE Qt6::Core engine_bench engine_samples engine_verify)

ocellus_module(engine/lab
    SOURCES comparison.cpp examples.cpp variants.cpp
    PUBLIC engine_cl
    PRIVATE engine_devices engine_sandbox engine_verify example_files)

ocellus_module(engine/child SOURCES child.cpp PRIVATE engine_devices engine_sandbox)
