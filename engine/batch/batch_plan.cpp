#include "engine/batch/batch_plan.h"

#include "engine/batch/measurement_setup.h"
#include "engine/io/image_writer.h"
#include "engine/ops/operation.h"
#include "engine/platform/file_system.h"
#include "engine/runtime/setting_file_cache.h"

#include <set>

namespace ocellus::batch {
namespace {

std::string identityOf(const std::string& path)
{
    return platform::comparablePath(platform::realPath(path));
}

/// Makes sure that no output replaces an input or another output.
class OutputCollisionChecker {
public:
    explicit OutputCollisionChecker(std::span<const std::string> inputs) { addInputs(inputs); }

    void addInputs(std::span<const std::string> inputs)
    {
        for (const std::string& path : inputs)
            inputs_.insert(identityOf(path));
    }

    void addOutput(const std::string& path)
    {
        const std::string identity = identityOf(path);
        if (inputs_.contains(identity))
            throw Error(ErrorKind::Usage, "\"{}\" is an input, so it cannot be an output too. Choose another name.",
                        path);
        // A Zarr is a folder, and replacing it deletes what is inside.
        const std::string inside = identity + '/';
        if (const auto input = inputs_.lower_bound(inside);
            platform::extensionOf(path) == ".zarr" && input != inputs_.end() && input->starts_with(inside))
            throw Error(ErrorKind::Usage, "\"{}\" holds an input, so it cannot be an output. Choose another name.",
                        path);
        for (std::size_t slash = identity.find('/'); slash != std::string::npos;
             slash = identity.find('/', slash + 1)) {
            if (outputs_.contains(identity.substr(0, slash)))
                throw Error(ErrorKind::Usage, "\"{}\" is inside another output. Choose another folder.", path);
        }
        if (!outputs_.insert(identity).second)
            throw Error(ErrorKind::Usage, "\"{}\" would be written twice. Choose another name, or put {{index}} in it.",
                        path);
    }

private:
    std::set<std::string> inputs_, outputs_;
};

void checkPlanesMakeOneStack(const Batch& batch)
{
    const bool stitches = ops::stepIndexOf("stitch", batch.pipeline).has_value();
    if (std::ranges::none_of(batch.pipeline, [](const Step& step) {
            return step.enabled && step.operation->role == OperationInfo::Role::Volume;
        }))
        return;
    for (const io::Inputs::Source& source : batch.inputs->sources()) {
        if (source.seriesInFile > 1 && !source.planes.series && !stitches)
            throw Error(ErrorKind::Usage, "A volume would mix the {} series of \"{}\". Choose one with --series.",
                        source.seriesInFile, source.path);
        if (source.series.slices > 1)
            throw Error(ErrorKind::Usage,
                        "A volume would mix this hyperstack's {} time points. Choose one with --time.",
                        source.series.all.times);
    }
}

using Check = std::function<void(const io::PlannedFile&)>;

Check endsIn(std::string_view ending)
{
    return [ending](const io::PlannedFile& file) {
        if (platform::extensionOf(file.path) != ending)
            throw Error(ErrorKind::Usage, "\"{}\" must end in {}", file.path, ending);
    };
}

void checkSvg(const io::PlannedFile& file)
{
    endsIn(".svg")(file);
    if (file.frames.size() > 1)
        throw io::needsSeveralFiles(file.path, file.frames.size());
}

void checkMeasured(const io::PlannedFile& file)
{
    io::imageFormatOf(file.path, io::ImagePurpose::Analysis, file.frames.size());
}

void checkAnnotated(const io::PlannedFile& file)
{
    if (isSvg(file.path))
        checkSvg(file);
    else
        io::imageFormatOf(file.path, io::ImagePurpose::Display, file.frames.size());
}

void checkLabelsPath(const io::PlannedFile& file)
{
    if (const std::string extension = platform::extensionOf(file.path);
        extension != ".npy" && extension != ".tif" && extension != ".tiff")
        throw Error(ErrorKind::Usage, "\"{}\" must end in .npy or .tif", file.path);
}

void checkSettingsSuitOutputs(const Outputs& outputs, const analysis::MeasurementSettings& settings,
                              const Pipeline& pipeline)
{
    if (!outputs.crossings.empty() && settings.countingLines.empty())
        throw Error(ErrorKind::Usage, "For a table of crossings, give a line with --count-line.");
    if (!outputs.regionStatistics.empty() && std::ranges::all_of(settings.regions, &Region::isExcluded))
        throw Error(ErrorKind::Usage, "For the statistics of regions, give one with --region.");
    if (!outputs.labels.empty() && std::ranges::count_if(pipeline, [](const Step& step) {
                                       return step.enabled && step.operation->schema &&
                                              step.operation->schema->shape == ShapeKind::Particle;
                                   }) > 1)
        throw Error(ErrorKind::Usage, "A label image holds the particles of one step, and the pipeline has several.");
}

void checkResultsPath(const io::PlannedFile& file)
{
    io::resultsFormatOf(file.path);
}

void checkStepsSuitOutputs(const Outputs& outputs, const Pipeline& pipeline)
{

    const bool tracks = ops::stepIndexOf("track", pipeline).has_value();
    if (!outputs.appearances.empty() && !ops::matchStepIndex(pipeline))
        throw Error(ErrorKind::Usage, "For a table of appearances, the pipeline needs a match step.");
    const Detections tables = tablesOf(pipeline);
    if (tracks && !tables.tracked())
        throw Error(ErrorKind::Usage, "A track step links objects, so the pipeline needs {}.",
                    detectorsThat(&Schema::hasPosition));
    if (tracks && tables.tracked()->schema().isVolumetric())
        throw Error(ErrorKind::Usage, "A volume is one time point, so its objects cannot be tracked.");
    if (!outputs.labels.empty() && !tables.find(ShapeKind::Particle))
        throw Error(ErrorKind::Usage, "For a label image, the pipeline needs a particles step.");
    if (!(outputs.tracks + outputs.trajectories + outputs.msd + outputs.crossings).empty() && !tracks)
        throw Error(ErrorKind::Usage, "For a table of tracks, the pipeline needs a track step.");
    if (!outputs.rois.empty() && !findsObjects(pipeline))
        throw Error(ErrorKind::Usage, "For an ROI set, the pipeline needs {}.", detectorsThat(&Schema::hasArea));
    if (!outputs.summary.empty() && !sizedSchemaOf(pipeline))
        throw Error(ErrorKind::Usage, "For a summary of sizes, the pipeline needs {}.",
                    detectorsThat(&Schema::hasSize));
}

} // namespace

std::vector<io::PlannedFile> PlannedFiles::all() const
{
    std::vector<io::PlannedFile> files;
    for (const std::vector<io::PlannedFile>* series :
         {&pixels, &annotated, &results, &appearances, &overlay, &summary, &tracks, &rois, &report, &labels,
          &trajectories, &msd, &crossings, &regionStatistics})
        files.insert(files.end(), series->begin(), series->end());
    return files;
}

bool isSvg(const std::string& path)
{
    return platform::extensionOf(path) == ".svg";
}

PlannedFiles planOutputs(const Outputs& outputs, const Pipeline& pipeline, FrameRange frames,
                         const io::SourceOfFrame& sourceOf, const OtherFiles& others)
{
    OutputCollisionChecker collisions(others.read);
    collisions.addInputs(runtime::filesNamedBy(pipeline));
    for (const Step& step : pipeline) {
        if (const Setting* labels = ops::labelSettingOf(step)) {
            for (const io::PlannedFile& file :
                 io::planFiles(formatValue(step.settings.valueOf(*labels)), sourceOf, frames))
                collisions.addInputs({&file.path, 1});
        }
    }
    const auto plan = [&](const std::string& pattern, const Check& check) {
        std::vector<io::PlannedFile> files =
            pattern.empty() ? std::vector<io::PlannedFile>{} : io::planFiles(pattern, sourceOf, frames);
        for (const io::PlannedFile& file : files) {
            collisions.addOutput(file.path);
            check(file);
        }
        return files;
    };
    PlannedFiles files{plan(outputs.pixels, checkMeasured),
                       plan(outputs.annotated, checkAnnotated),
                       plan(outputs.results, checkResultsPath),
                       plan(outputs.appearances, endsIn(".csv")),
                       plan(outputs.overlay, checkSvg),
                       plan(outputs.summary, endsIn(".csv")),
                       plan(outputs.tracks, endsIn(".csv")),
                       plan(outputs.rois, endsIn(".zip")),
                       plan(outputs.report, endsIn(".pdf")),
                       plan(outputs.labels, checkLabelsPath),
                       plan(outputs.trajectories, endsIn(".csv")),
                       plan(outputs.msd, endsIn(".csv")),
                       plan(outputs.crossings, endsIn(".csv")),
                       plan(outputs.regionStatistics, endsIn(".csv"))};
    checkStepsSuitOutputs(outputs, pipeline);
    if (!outputs.trace.empty())
        collisions.addOutput(outputs.trace);
    for (const std::string& path : others.written)
        collisions.addOutput(path);
    return files;
}

FrameRange outputFramesOf(const Batch& batch)
{
    FrameRange made = batch.frames;
    if (ops::stepIndexOf("stitch", batch.pipeline))
        made.end = made.begin + batch.inputs->framesPerStack(batch.part ? batch.part->whole : batch.frames);
    if (std::ranges::any_of(batch.pipeline,
                            [](const Step& step) { return step.enabled && step.operation->isProjection; }))
        made.end = made.begin + 1;
    return made;
}

PlannedFiles planAndCheck(const Batch& batch)
{
    const int count = batch.inputs->frameCount();
    const FrameRange whole = batch.part ? batch.part->whole : batch.frames;
    if (whole.begin < 0 || whole.size() <= 0 || whole.end > count)
        throw Error(ErrorKind::Usage, "--frames must lie within 0:{}, and hold at least one frame", count);
    checkPlanesMakeOneStack(batch);
    checkSettingsSuitOutputs(batch.outputs, batch.measurementSettings, batch.pipeline);

    OtherFiles others{batch.inputs->files(), batch.otherOutputs};
    others.read.insert(others.read.end(), batch.otherInputs.begin(), batch.otherInputs.end());
    if (!batch.partPath.empty())
        others.written.push_back(batch.partPath);
    return planOutputs(
        batch.outputs, batch.pipeline, outputFramesOf(batch),
        [&](int index) { return batch.inputs->sourceOf(index).name; }, others);
}

} // namespace ocellus::batch
