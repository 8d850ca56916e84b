ocellus_module(engine/core PUBLIC fmt::fmt OpenCV::core Threads::Threads)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_VERSION="${PROJECT_VERSION}")

ocellus_module(engine/analysis PUBLIC engine_core)

ocellus_module(engine/opencl
    PUBLIC engine_core
    PRIVATE ${CMAKE_DL_LIBS} OpenCL::OpenCL kernel_files nlohmann_json::nlohmann_json tuning_files)

ocellus_module(engine/ops
    PUBLIC engine_opencl engine_core engine_analysis
    PRIVATE OpenCV::calib3d OpenCV::imgproc kernel_rules)
# Every operation calls its private parts `record` and `expect`, so they cannot be joined in a unity build.
get_target_property(operations engine_ops SOURCES)
foreach(source IN LISTS operations)
    file(STRINGS ${source} definition REGEX "^Operation [A-Za-z0-9]+Operation\\(")
    if(definition)
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
endforeach()
target_compile_definitions(engine_ops PUBLIC OCELLUS_SURF_DESCRIPTOR=$<IF:$<BOOL:${OCELLUS_SURF_DESCRIPTOR}>,true,false>)

ocellus_module(engine/io
    PUBLIC engine_core engine_analysis
    PRIVATE OpenCV::imgcodecs OpenCV::imgproc PkgConfig::FFMPEG PkgConfig::MINIZIP Qt6::Core TIFF::TIFF
            nlohmann_json::nlohmann_json)

ocellus_module(engine/document PUBLIC engine_core engine_analysis PRIVATE nlohmann_json::nlohmann_json)

ocellus_module(engine/annotate PUBLIC Qt6::Gui engine_core engine_io PRIVATE OpenCV::imgproc)
# At -O2, GCC 12 leaves the loop over a row's samples scalar.
set_source_files_properties(annotate/display.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")

ocellus_module(engine/trace PUBLIC engine_core PRIVATE engine_io nlohmann_json::nlohmann_json)

ocellus_module(engine/sandbox PUBLIC engine_opencl engine_core PRIVATE Qt6::Core engine_io engine_ops)

ocellus_module(engine/run
    PUBLIC engine_opencl engine_core engine_io engine_ops
    PRIVATE engine_annotate engine_document engine_sandbox engine_trace)

ocellus_module(engine/shards PUBLIC engine_run PRIVATE Qt6::Core engine_document engine_sandbox)

ocellus_module(engine/samples PUBLIC engine_core PRIVATE OpenCV::imgproc engine_io)

ocellus_module(engine/bench
    PUBLIC engine_run
    PRIVATE OpenCV::features2d OpenCV::imgproc Qt6::Core engine_samples engine_verify nlohmann_json::nlohmann_json
            tuning_files)

ocellus_module(engine/verify PUBLIC engine_run)

ocellus_module(engine/devices PUBLIC engine_opencl PRIVATE Qt6::Core engine_bench engine_samples engine_verify)

ocellus_module(engine/lab PUBLIC engine_opencl PRIVATE engine_devices engine_sandbox engine_verify example_files)

ocellus_module(engine/child PRIVATE engine_devices engine_sandbox)
