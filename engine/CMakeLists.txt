ocellus_module(engine/core
    SOURCES countdown.cpp error.cpp files.cpp findings.cpp geometry.cpp image.cpp matrix.cpp pipeline.cpp settings.cpp
            text.cpp version.cpp worker_pool.cpp
    PUBLIC fmt::fmt OpenCV::core Threads::Threads)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_VERSION="${PROJECT_VERSION}")

ocellus_module(engine/cl
    SOURCES device.cpp device_info.cpp event.cpp kernel_source.cpp opencl.cpp program_cache.cpp recorder.cpp tuning.cpp
    PUBLIC engine_core
    PRIVATE OpenCL::OpenCL kernel_files nlohmann_json::nlohmann_json tuning_files)

ocellus_module(engine/ops
    SOURCES operation.cpp
            common/planes.cpp common/ranking.cpp common/reference.cpp common/statistics.cpp
            edges/canny.cpp edges/canny_reference.cpp edges/gradient.cpp
            features/feature_finder.cpp features/features.cpp features/features_reference.cpp
            filter/convolution.cpp filter/convolution_kernels.cpp filter/convolution_reference.cpp filter/convolve.cpp
            filter/fourier.cpp filter/gaussian.cpp filter/presets.cpp
            hough/circle_finder.cpp hough/circle_search.cpp hough/circles.cpp hough/circles_reference.cpp
            hough/courses.cpp hough/courses_reference.cpp hough/lines.cpp hough/overlap.cpp hough/segments.cpp
            match/align.cpp match/landmarks.cpp match/match.cpp match/motion.cpp match/pairing.cpp match/placing.cpp
            match/two_nearest.cpp match/warp.cpp
            prepare/background.cpp prepare/channel.cpp prepare/crop.cpp prepare/invert.cpp prepare/median.cpp
            prepare/resize.cpp prepare/threshold.cpp
            probe/limits.cpp
            volume/project.cpp volume/view.cpp volume/volume.cpp
    PUBLIC engine_cl engine_core
    PRIVATE OpenCV::calib3d OpenCV::imgproc kernel_rules)
target_compile_definitions(engine_ops PUBLIC OCELLUS_SURF_DESCRIPTOR=$<IF:$<BOOL:${OCELLUS_SURF_DESCRIPTOR}>,true,false>)

ocellus_module(engine/io
    SOURCES file_type.cpp hyperstack.cpp inputs.cpp length_units.cpp orientation.cpp raw_samples.cpp
            still_header.cpp still_reader.cpp still_writer.cpp
            npy_reader.cpp npy_writer.cpp
            imagej_description.cpp ome_description.cpp tiff_file.cpp tiff_page.cpp tiff_reader.cpp tiff_writer.cpp
            ffmpeg.cpp video_decoder.cpp video_index.cpp video_reader.cpp video_writer.cpp
            appearances_writer.cpp json_text.cpp output_series.cpp picture_writer.cpp results_writer.cpp
    PUBLIC engine_core
    PRIVATE OpenCV::imgcodecs OpenCV::imgproc PkgConfig::FFMPEG Qt6::Core TIFF::TIFF nlohmann_json::nlohmann_json)

ocellus_module(engine/document
    SOURCES command.cpp json_file.cpp pipeline_file.cpp workspace_file.cpp
    PUBLIC engine_core
    PRIVATE nlohmann_json::nlohmann_json)

ocellus_module(engine/annotate
    SOURCES annotate.cpp display.cpp svg_writer.cpp
    PUBLIC Qt6::Gui engine_core engine_io
    PRIVATE OpenCV::imgproc)
# At -O2, GCC 12 leaves the loop over a row's samples scalar.
set_source_files_properties(annotate/display.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")

ocellus_module(engine/trace
    SOURCES profile.cpp trace_file.cpp trace_writer.cpp
    PUBLIC engine_core
    PRIVATE engine_io nlohmann_json::nlohmann_json)

ocellus_module(engine/run
    SOURCES batch.cpp commands.cpp compiler.cpp errand.cpp executor.cpp fetched_lists.cpp flight.cpp journey.cpp
            memory_budget.cpp memory_estimate.cpp planner.cpp route.cpp routine.cpp setting_files.cpp sighting.cpp
            stage.cpp stream.cpp study.cpp tiled_run.cpp tiling.cpp volume.cpp workshop.cpp
    PUBLIC engine_cl engine_core engine_io engine_ops
    PRIVATE engine_annotate engine_document engine_trace)

ocellus_module(engine/samples
    SOURCES hardships.cpp samples.cpp scenes.cpp
    PUBLIC engine_core
    PRIVATE OpenCV::imgproc engine_io)

ocellus_module(engine/bench
    SOURCES accuracy.cpp answer.cpp benchmark.cpp cases.cpp measure.cpp peers.cpp stack.cpp timing.cpp tuner.cpp
    PUBLIC engine_run
    PRIVATE OpenCV::features2d OpenCV::imgproc Qt6::Core engine_samples nlohmann_json::nlohmann_json tuning_files)
