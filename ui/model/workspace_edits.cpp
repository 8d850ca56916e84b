#include "engine/base/error.h"
#include "engine/base/paths.h"
#include "engine/diagnostics/samples/samples.h"
#include "engine/document/pipeline_file.h"
#include "engine/ops/user/kernel.h"
#include "ui/model/image_store.h"
#include "ui/model/qt_support.h"
#include "ui/model/sample_steps.h"
#include "ui/model/workspace.h"

#include <filesystem>
#include <numeric>

// Each edit computes the next state, and names it for the Undo menu.

namespace ocellus::model {
namespace {

namespace fs = std::filesystem;

/// For renumberStepReferences(). Without `from` a step is new, and without `to` it is removed.
std::vector<int> orderAfterMove(std::size_t steps, std::optional<int> from, std::optional<int> to)
{
    std::vector<int> order(steps);
    std::iota(order.begin(), order.end(), 0);
    if (from)
        order.erase(order.begin() + *from);
    if (to)
        order.insert(order.begin() + *to, from.value_or(-1));
    return order;
}

/// Updates the paths in the rulers, groups and corrections of a moved file, or of the images in a moved folder.
void moveCorrections(analysis::MeasurementSettings& settings, const std::string& from, const std::string& to)
{
    for (Calibration& calibration : settings.calibrations) {
        if (calibration.source.path == from)
            calibration.source.path = to;
    }
    for (analysis::GroupMember& member : settings.groups) {
        if (member.path == from)
            member.path = to;
    }
    for (analysis::Correction& correction : settings.corrections) {
        const std::string file = correction.file.path;
        if (file == from)
            correction.file.path = to;
        else if (joinPath(from, fileNameOf(file)) == file)
            correction.file.path = joinPath(to, fileNameOf(file));
    }
}

bool isSampleEntry(const SourceEntry& entry)
{
    return sampleAt(entry.input.path) != nullptr;
}

QString labelOf(const Step& step)
{
    return translated(step.operation->label);
}

} // namespace

int insertStep(Pipeline& pipeline, const OperationInfo& operation)
{
    using Role = OperationInfo::Role;
    auto index = static_cast<int>(pipeline.size());
    while (operation.role == Role::Filter && index > 0 && pipeline[index - 1].operation->role == Role::Detector)
        --index;
    pipeline.insert(pipeline.begin() + index, {.operation = &operation});
    renumberStepReferences(pipeline, orderAfterMove(pipeline.size() - 1, {}, index));
    return index;
}

void Workspace::addSource(State& state, Input input)
{
    state.sources.push_back({++lastId_, std::move(input)});
}

QString Workspace::closeSamples(State& state)
{
    const bool hadSample = std::erase_if(state.sources, isSampleEntry) > 0;
    std::erase_if(state.measurementSettings.calibrations,
                  [](const Calibration& any) { return sampleAt(any.source.path) != nullptr; });
    std::erase_if(state.measurementSettings.corrections,
                  [](const analysis::Correction& any) { return sampleAt(any.file.path) != nullptr; });
    const Pipeline before = std::exchange(state.pipeline, withoutSampleSettings(state.pipeline, state.sampleSteps));

    QStringList sentences;
    if (hadSample)
        sentences << tr("Closed the sample.");
    if (before != state.pipeline)
        sentences << tr("The detection settings that came with the sample were reset to their defaults.");
    const analysis::MeasurementSettings& measurementSettings = state.measurementSettings;
    if (hadSample && (measurementSettings.pixelSize || measurementSettings.frameRate ||
                      !measurementSettings.regions.empty() || measurementSettings.scoreLimit > 0))
        sentences << tr("Your settings under Measure still apply.");
    return sentences.join(' ');
}

void Workspace::open(const QStringList& paths, const PlaneSelection& planes)
{
    State next = state();
    Pipeline kernels;
    for (const QString& path : paths) {
        if (path.endsWith(".cl", Qt::CaseInsensitive)) {
            kernels.push_back(ops::kernelStepFor(path.toStdString()));
            continue;
        }
        const auto known = std::ranges::find(sources(), Input{path.toStdString()}, &Source::input);
        if (known != sources().end() && known->isCamera()) {
            next.row = rowOf(known->id());
            selectSource(next.row);
            continue;
        }
        if (!path.endsWith(".json", Qt::CaseInsensitive)) {
            addSource(next, {path.toStdString(), planes});
            continue;
        }
        try {
            next.pipeline = document::loadPipeline(ops::catalogue(), path.toStdString());
            next.sampleSteps.clear();
            if (next.pipeline != pipeline_)
                Q_EMIT aboutToLoadSteps();
        } catch (const Error& error) {
            Q_EMIT errorOccurred(error.what());
        }
    }
    if (next.sources.size() > sources().size()) {
        const auto added = std::span(next.sources).subspan(sources().size());
        const auto firstUserSource = std::ranges::find_if_not(added, isSampleEntry);
        const bool hasUserSource = firstUserSource != added.end();
        const int shownId = hasUserSource ? firstUserSource->id : added.front().id;
        Q_EMIT infoMessage(hasUserSource ? closeSamples(next) : QString());
        next.row = static_cast<int>(std::ranges::find(next.sources, shownId, &SourceEntry::id) - next.sources.begin());
        next.frame = 0;
    }
    edit(tr("opening"), std::move(next));
    if (currentSource() && currentSource()->isCamera() && paths.contains(toQt(currentSource()->input().path)))
        Q_EMIT cameraChosen();
    for (const Step& kernel : kernels)
        addKernel(kernel);
}

void Workspace::openSample(const samples::Sample& sample)
{
    State next = state();
    next.row = static_cast<int>(sources().size());
    next.frame = 0;
    addSource(next, {sample.cachePath()});
    if (!hasUserSteps()) {
        next.pipeline.clear();
        next.sampleSteps.clear();
    }
    // All sources share the pipeline, so use the sample's tuned settings only if none of the user's files is open.
    const bool hasOnlySamples = std::ranges::all_of(next.sources, isSampleEntry);
    for (const Step& step : hasOnlySamples ? pipelineOf(sample) : presetPipeline(sample)) {
        if (std::ranges::count(next.pipeline, step.operation, &Step::operation) > 0)
            continue;
        next.pipeline[insertStep(next.pipeline, *step.operation)] = step;
        next.sampleSteps.push_back(step);
    }
    edit(tr("opening a sample"), std::move(next));
    Q_EMIT infoMessage(translated(sample.advice));
}

void Workspace::openPasted(const QImage& image)
{
    storeImageAsync([image] { return storePastedImage(image); },
                    [this](const std::string& path) { open({toQt(path)}); });
}

void Workspace::storeImageAsync(std::function<std::string()> store, std::function<void(const std::string&)> use)
{
    storeQueue_.post(
        [this, store = std::move(store), use = std::move(use)] { postTo(this, [use, path = store()] { use(path); }); });
}

void Workspace::removeSource(int row)
{
    if (row < 0 || row >= std::ssize(sources()))
        return;
    State next = state();
    next.sources.erase(next.sources.begin() + row);
    if (row < next.row || next.row == std::ssize(next.sources))
        --next.row;
    if (row == currentRow_)
        next.frame = 0;
    Q_EMIT infoMessage({});
    edit(tr("closing a source"), std::move(next));
}

void Workspace::choosePlanes(const PlaneSelection& planes)
{
    State next = state();
    next.sources.at(currentRow_).input.planes = planes;
    edit(tr("choosing planes"), std::move(next));
}

void Workspace::relocateSource(const QString& path)
{
    State next = state();
    const std::string from = folderOf(currentSource()->input().path);
    const std::string to = folderOf(path.toStdString());
    for (std::size_t row = 0; row < next.sources.size(); ++row) {
        std::string& other = next.sources[row].input.path;
        const std::string moved = normalPath(joinPath(to, relativePath(other, from)));
        if (std::error_code ignored; sources()[row].isMissing && fs::exists(moved, ignored))
            other = moved;
    }
    next.sources.at(currentRow_).input.path = path.toStdString();
    for (std::size_t row = 0; row < next.sources.size(); ++row)
        moveCorrections(next.measurementSettings, sources()[row].entry.input.path, next.sources[row].input.path);
    edit(tr("relocating a source"), std::move(next));
}

void Workspace::editPipeline(const QString& name, Pipeline pipeline)
{
    State next = state();
    next.pipeline = std::move(pipeline);
    edit(name, std::move(next));
}

void Workspace::setPipeline(Pipeline pipeline)
{
    State next = state();
    next.pipeline = std::move(pipeline);
    next.sampleSteps.clear();
    edit(tr("replacing the pipeline"), std::move(next));
    Q_EMIT infoMessage({});
}

int Workspace::addStep(const OperationInfo& operation)
{
    Pipeline pipeline = pipeline_;
    const int index = insertStep(pipeline, operation);
    editPipeline(tr("adding %1").arg(translated(operation.label)), std::move(pipeline));
    return index;
}

void Workspace::duplicateStep(int index)
{
    Pipeline pipeline = pipeline_;
    pipeline.insert(pipeline.begin() + index, pipeline_.at(index));
    renumberStepReferences(pipeline, orderAfterMove(pipeline_.size(), {}, index + 1));
    editPipeline(tr("duplicating %1").arg(labelOf(pipeline_[index])), std::move(pipeline));
}

void Workspace::removeStep(int index)
{
    Pipeline pipeline = pipeline_;
    pipeline.erase(pipeline.begin() + index);
    renumberStepReferences(pipeline, orderAfterMove(pipeline_.size(), index, {}));
    editPipeline(tr("removing %1").arg(labelOf(pipeline_[index])), std::move(pipeline));
}

void Workspace::moveStep(int from, int to)
{
    if (to < 0 || to >= std::ssize(pipeline_))
        return;
    Pipeline pipeline = pipeline_;
    pipeline.erase(pipeline.begin() + from);
    pipeline.insert(pipeline.begin() + to, pipeline_[from]);
    renumberStepReferences(pipeline, orderAfterMove(pipeline_.size(), from, to));
    editPipeline(tr("moving %1").arg(labelOf(pipeline_[from])), std::move(pipeline));
}

void Workspace::addKernel(Step step)
{
    Pipeline pipeline = pipeline_;
    const auto empty = std::ranges::find_if(
        pipeline, [](const Step& any) { return ops::isKernelStep(any) && ops::kernelPathOf(any).empty(); });
    const int index =
        empty == pipeline.end() ? insertStep(pipeline, *step.operation) : static_cast<int>(empty - pipeline.begin());
    Q_EMIT kernelChosen(ops::kernelPathOf(step));
    pipeline[index] = std::move(step);
    editPipeline(tr("adding a kernel"), std::move(pipeline));
    Q_EMIT kernelEditorRequested(index);
}

void Workspace::changeStep(int index, Step step)
{
    if (ops::kernelPathOf(step) != ops::kernelPathOf(pipeline_.at(index)))
        Q_EMIT kernelChosen(ops::kernelPathOf(step));
    Pipeline pipeline = pipeline_;
    pipeline.at(index) = std::move(step);
    editPipeline(tr("changing %1").arg(labelOf(pipeline_[index])), std::move(pipeline));
}

void Workspace::setReferenceImage(const Image& image)
{
    storeImageAsync([image] { return storeReferenceImage(image); },
                    [this](const std::string& path) {
                        Pipeline pipeline = pipeline_;
                        const std::optional<int> index = ops::matchStepIndex(pipeline);
                        Step& step =
                            pipeline[index ? *index : insertStep(pipeline, findOperation(ops::catalogue(), "match"))];
                        step.settings.set(*step.operation->imageSetting(), FileName{path});
                        editPipeline(tr("picking an object"), std::move(pipeline));
                    });
}

void Workspace::savePipeline(const QString& path)
{
    try {
        ocellus::document::savePipeline(pipeline_, path.toStdString());
    } catch (const Error& error) {
        Q_EMIT errorOccurred(error.what());
    }
}

void Workspace::changeAppearance(const std::function<void(Appearance&)>& change)
{
    State next = state();
    change(next.appearance);
    edit(tr("changing the display"), std::move(next));
}

} // namespace ocellus::model
