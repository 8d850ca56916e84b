ocellus_module(engine/base PUBLIC fmt::fmt Threads::Threads PRIVATE ICU::uc PkgConfig::RE2)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_VERSION="${PROJECT_VERSION}")

ocellus_module(engine/data PUBLIC OpenCV::core engine_base)
ocellus_module(engine/platform PUBLIC cereal::cereal engine_base PRIVATE ${CMAKE_DL_LIBS} $<IF:$<BOOL:${WIN32}>,ntdll,Boost::filesystem>)
target_compile_definitions(engine_platform
    PRIVATE OCELLUS_INSTALLED_WORKER="${CMAKE_INSTALL_FULL_LIBEXECDIR}/ocellus/ocellus-worker"
            OCELLUS_INSTALLED_PROGRAMS="${CMAKE_INSTALL_FULL_BINDIR}"
            OCELLUS_INSTALLED_LIBRARIES="${CMAKE_INSTALL_FULL_LIBDIR}")
ocellus_module(engine/pipeline PUBLIC engine_data)
ocellus_module(engine/analysis PUBLIC engine_data PRIVATE OpenCV::imgproc)

ocellus_module(engine/stitch PUBLIC OpenCV::imgproc engine_data engine_platform PRIVATE engine_analysis)

ocellus_module(engine/opencl
    PUBLIC engine_pipeline
    PRIVATE OpenCL::OpenCL engine_platform kernel_files nlohmann_json::nlohmann_json tuning_files)

ocellus_module(engine/ops
    PUBLIC engine_analysis engine_opencl engine_stitch
    PRIVATE Boost::headers OpenCV::calib3d OpenCV::imgproc kernel_rules)
# Every operation calls its private parts `record` and `cpuReference`, so they cannot be joined in a unity build.
get_target_property(operations engine_ops SOURCES)
foreach(source IN LISTS operations)
    file(STRINGS ${source} definition REGEX "^Operation [A-Za-z0-9]+Operation\\(")
    if(definition)
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
endforeach()
# Otherwise no loop with a square root is vectorised.
target_compile_options(engine_ops PRIVATE -fno-math-errno)
target_compile_definitions(engine_ops PUBLIC OCELLUS_SURF_DESCRIPTOR=$<IF:$<BOOL:${OCELLUS_SURF_DESCRIPTOR}>,true,false>)

ocellus_module(engine/io
    PUBLIC engine_analysis engine_pipeline engine_platform
    PRIVATE Boost::headers OpenCV::imgcodecs OpenCV::imgproc PkgConfig::FFMPEG PkgConfig::MINIZIP TIFF::TIFF
            GDCM::GDCM PkgConfig::COMPRESSION PkgConfig::JXR nlohmann_json::nlohmann_json pugixml::pugixml)
# jxrlib's header defines macros such as `min` and `Call`.
set_source_files_properties(io/czi/jpeg_xr.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# At -O2, GCC 12 leaves the loops over a row's samples scalar. Without fused products, the bytes equal the kernel's.
set_source_files_properties(io/video/yuv.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>;-ffp-contract=off")

target_compile_definitions(engine_io PRIVATE OCELLUS_ARAVIS=$<BOOL:${OCELLUS_ARAVIS}>)
if(OCELLUS_ARAVIS)
    target_link_libraries(engine_io PRIVATE PkgConfig::ARAVIS)
else()
    file(GLOB aravis_sources io/camera/aravis*.cpp)
    set_source_files_properties(${aravis_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

ocellus_module(engine/document
    PUBLIC engine_analysis engine_pipeline
    PRIVATE engine_platform nlohmann_json::nlohmann_json)

ocellus_module(engine/sandbox PUBLIC engine_opencl engine_platform PRIVATE PkgConfig::FFMPEG engine_io engine_ops)
ocellus_module(engine/plan PUBLIC engine_ops PRIVATE engine_platform)
ocellus_module(engine/runtime PUBLIC engine_plan engine_sandbox PRIVATE engine_io)
ocellus_module(engine/batch PUBLIC engine_io engine_runtime PRIVATE engine_document)
ocellus_module(engine/shards PUBLIC engine_batch PRIVATE engine_document)

ocellus_module(engine/diagnostics/samples PUBLIC engine_data PRIVATE OpenCV::imgproc engine_io)
ocellus_module(engine/diagnostics/verify PUBLIC engine_runtime PRIVATE engine_io)

ocellus_module(engine/diagnostics/bench
    PUBLIC engine_runtime
    PRIVATE OpenCV::features2d OpenCV::imgproc engine_batch engine_diagnostics_samples
            engine_diagnostics_verify nlohmann_json::nlohmann_json tuning_files)

ocellus_module(engine/diagnostics/devices
    PUBLIC engine_opencl engine_platform
    PRIVATE engine_diagnostics_bench engine_diagnostics_samples engine_diagnostics_verify)

ocellus_module(engine/diagnostics/lab
    PUBLIC engine_opencl
    PRIVATE engine_diagnostics_devices engine_diagnostics_verify engine_io example_files)

# A library from MinGW would suit neither Microsoft's compiler nor the usual Python.
if(WIN32)
    return()
endif()
ocellus_module(engine/api PRIVATE Boost::headers engine_batch engine_diagnostics_devices engine_document)
target_include_directories(engine_api PUBLIC api/include)
set_target_properties(engine_api PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# The shared library exports only what the installed headers mark. Until 1.0, a minor version may change that.
add_library(ocellus-library SHARED $<TARGET_OBJECTS:engine_api>)
target_link_libraries(ocellus-library PRIVATE engine_api)
target_link_options(ocellus-library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_include_directories(ocellus-library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api/include>)
target_compile_features(ocellus-library INTERFACE cxx_std_20)
set_target_properties(ocellus-library PROPERTIES
    OUTPUT_NAME ocellus EXPORT_NAME Ocellus LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
