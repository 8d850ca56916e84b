#include "engine/api/batch_setup.h"

#include "engine/api/array_source.h"
#include "engine/api/pipeline_data.h"
#include "engine/base/text.h"
#include "engine/document/measurement_options.h"
#include "engine/platform/user_folders.h"
#include "engine/sandbox/accepted_kernels.h"

#include <boost/property_tree/ini_parser.hpp>

#include <fstream>

namespace ocellus::api {
namespace {

/// Reads the list that the window keeps with QSettings.
std::vector<std::string> kernelsAcceptedInWindow()
{
    std::ifstream file(platform::preferencesRoot() + "/ocellus/ocellus.conf");
    if (!file)
        return {};
    boost::property_tree::ptree preferences;
    boost::property_tree::read_ini(file, preferences);
    const std::string list = preferences.get("kernels.approved", "");
    std::vector<std::string> checksums;
    for (const std::string_view checksum : split(list, ','))
        checksums.emplace_back(trimmed(checksum));
    return checksums;
}

void checkLoadedKernels(const Pipeline::Data& data, const Options& options)
{
    pipeline::Pipeline loaded = data.document.pipeline;
    loaded.resize(data.loadedSteps);
    if (options.allowsKernels || sandbox::kernelChecksumsOf(loaded).empty())
        return;
    sandbox::KernelAllowlist allowlist{.checksums = kernelsAcceptedInWindow()};
    std::ranges::copy(options.allowedChecksums, std::back_inserter(allowlist.checksums));
    sandbox::checkKernelsMayRun(loaded, allowlist);
}

document::MeasurementOptions measurementOptionsOf(const Options& options)
{
    return {.pixelSize = options.pixelSize,
            .unit = options.unit,
            .frameRate = options.frameRate ? textOf(*options.frameRate) : "",
            .scoreLimit = options.scoreLimit ? textOf(*options.scoreLimit) : "",
            .regions = options.regions,
            .excludedRegions = options.excludedRegions,
            .filters = options.filters,
            .countingLines = options.countingLines,
            .groups = options.groups,
            .comparedColumns = options.comparedColumns,
            .excludesOnEdges = options.excludesOnEdges,
            .groupsByFolder = options.groupsByFolder};
}

batch::Outputs outputsOf(const std::map<std::string, std::string>& files)
{
    using NamedOutput = std::pair<std::string_view, std::string batch::Outputs::*>;
    std::vector<NamedOutput> known{{"out", &batch::Outputs::pixels},
                                   {"region-stats", &batch::Outputs::regionStatistics},
                                   {"trace", &batch::Outputs::trace}};
    for (const batch::Outputs::Table& table : batch::Outputs::allTables)
        known.emplace_back(std::string_view(table.option).substr(2), table.path);
    batch::Outputs outputs;
    for (const auto& [name, path] : files) {
        if (name == "annotated" || name == "overlay" || name == "report")
            throw base::Error(ErrorKind::Usage, "The library does not draw. Use ocellus-cli run --{}.", name);
        outputs.*findByName(known, "output", name, &NamedOutput::first).second = path;
    }
    return outputs;
}

std::shared_ptr<io::Inputs> openFiles(std::vector<std::string> paths, const document::Document& document,
                                      const PlaneSelection& planes, const Options& options)
{
    if (options.voxelSize)
        throw base::Error(ErrorKind::Usage, "A voxel size is for an array. To override a file's, give a pixel size.");
    if (paths.empty() && document.sources.empty())
        paths = measurementOptionsOf(options).groupPaths();
    std::vector<Input> sources = paths.empty() ? document.sources : std::vector<Input>();
    for (const std::string& path : paths)
        sources.push_back({path});
    if (sources.empty())
        throw base::Error(ErrorKind::Usage, "A run needs an array, an image, a video or a folder.");
    for (Input& source : sources) {
        if (planes != PlaneSelection())
            source.planes = planes;
    }
    return std::make_shared<io::Inputs>(sources,
                                        options.keepsGoing ? io::OpenErrorPolicy::Defer : io::OpenErrorPolicy::Throw);
}

} // namespace

batch::Batch batchOf(const Source& source, const Pipeline& pipeline, const Options& options)
{
    const Pipeline::Data& data = pipeline.data();
    checkLoadedKernels(data, options);
    const PlaneSelection planes{options.channel, options.time, options.axes, options.series};
    const auto* array = std::get_if<Array>(&source);
    batch::Batch batch{.inputs = array ? openArray(*array, planes, options.voxelSize)
                                       : openFiles(std::get<0>(source), data.document, planes, options),
                       .pipeline = data.document.pipeline,
                       .outputs = outputsOf(options.files),
                       .csvStyle = parseEnum<io::CsvStyle>(io::csvStyleNames, "--csv-style", options.csvStyle)};
    const int count = batch.inputs->frameCount();
    batch.frames = {options.firstFrame, std::min(options.endFrame.value_or(count), count)};
    batch.measurementSettings =
        measurementOptionsOf(options).withOverrides(data.document.measurementSettings, batch.inputs->given());
    if (!data.path.empty())
        batch.otherInputs.push_back(data.path);
    batch::checkBatch(batch);
    return batch;
}

} // namespace ocellus::api
