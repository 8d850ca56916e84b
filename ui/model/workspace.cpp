#include "ui/model/workspace.h"

#include "engine/batch/measurement_setup.h"
#include "engine/ops/user/kernel.h"
#include "engine/platform/file_version.h"
#include "engine/runtime/setting_file_cache.h"
#include "ui/model/qt_support.h"
#include "ui/model/sample_steps.h"

// State, undo history and navigation. The individual edits are in workspace_edits.cpp.

namespace ocellus::model {

/// Undo command that stores the whole state before and after, so that no edit needs its own inverse.
class Workspace::Edit : public QUndoCommand {
public:
    Edit(Workspace& workspace, const QString& name, State after)
        : QUndoCommand(name), workspace_(workspace), before_(workspace.state()), after_(std::move(after)),
          undoGroup_(workspace.undoGroup_.value_or(-1))
    {
    }

    void undo() override { workspace_.restore(before_); }
    void redo() override { workspace_.restore(after_); }
    int id() const override { return undoGroup_; }

    bool mergeWith(const QUndoCommand* later) override
    {
        after_ = static_cast<const Edit*>(later)->after_;
        setObsolete(after_.hasSameContent(before_));
        return true;
    }

private:
    Workspace& workspace_;
    State before_, after_;
    int undoGroup_;
};

bool Workspace::State::hasSameContent(const State& other) const
{
    return sources == other.sources && pipeline == other.pipeline && appearance == other.appearance &&
           measurementSettings == other.measurementSettings;
}

Workspace::Workspace() : appearance_(blankDocument().appearance)
{
    connect(&sources_, &SourceList::opened, this, [this](int id) {
        Q_EMIT sourceOpened(rowOf(id));
        if (rowOf(id) == currentRow_)
            emitCurrentSourceChanged(frame());
    });
    connect(&sources_, &SourceList::reloaded, this, &Workspace::onSourceReloaded);
    connect(&settingFileWatcher_, &FileWatcher::polled, this,
            [this](const std::string& path, const std::string& version) {
                const auto known = settingFileVersions_.find(path);
                if (known != settingFileVersions_.end() && std::exchange(known->second, version) != version)
                    notifyFilesChanged();
            });
}

void Workspace::onSourceReloaded(int sourceId)
{
    const Source& source = sources()[rowOf(sourceId)];
    const std::vector<std::string> files = source.frames ? source.frames->files() : std::vector<std::string>();
    const auto isCorrected = [&](const analysis::Correction& correction) {
        return std::ranges::any_of(files, [&](const std::string& file) { return correction.isFor(file); });
    };
    if (std::ranges::any_of(measurementSettings_.corrections, isCorrected))
        Q_EMIT infoMessage(tr("%1 changed on disk and was reloaded. Check your manual corrections, which still apply.")
                               .arg(source.name));
    Q_EMIT sourceReloaded(rowOf(sourceId));
}

void Workspace::watchSettingFiles()
{
    // KernelManager watches the files of kernel steps, together with their includes.
    Pipeline steps = pipeline_;
    std::erase_if(steps, ops::isKernelStep);
    const std::vector<std::string> paths = runtime::filesNamedBy(steps);
    std::erase_if(settingFileVersions_, [&](const auto& entry) { return std::ranges::count(paths, entry.first) == 0; });
    for (const std::string& path : paths) {
        if (!settingFileVersions_.contains(path))
            settingFileVersions_[path] = platform::fileVersionOf(path);
    }
    settingFileWatcher_.watch(paths);
}

document::Document Workspace::document() const
{
    document::Document document{{}, pipeline_, appearance_, viewState_, measurementSettings_};
    for (const Source& source : sources())
        document.sources.push_back(source.input());
    document.viewState.source = std::max(currentRow_, 0);
    return document;
}

void Workspace::load(const document::Document& document)
{
    const document::ViewState& viewState = document.viewState;
    State next{{}, document.pipeline, document.appearance, document.measurementSettings};
    for (const Input& source : document.sources) {
        addSource(next, source);
        // Recovered work may still have a sample open.
        if (const samples::Sample* sample = sampleAt(source.path))
            std::ranges::copy(withoutEditedSettings(pipelineOf(*sample), next.pipeline),
                              std::back_inserter(next.sampleSteps));
    }
    next.row = std::min<int>(viewState.source, std::ssize(next.sources) - 1);
    next.frame = viewState.frame;
    Q_EMIT aboutToLoadSteps();
    restore(next);
    if (std::ranges::any_of(pipeline_, ops::isKernelStep))
        notifyFilesChanged(); // restore() emits nothing if the steps are unchanged.
    history_.clear();
    showStep(viewState.step);
    setComparing(viewState.isComparing);
    viewState_.camera = viewState.camera;
    viewState_.volume = viewState.volume;
    Q_EMIT loaded(viewState);
    Q_EMIT infoMessage({});
}

void Workspace::edit(const QString& name, State next)
{
    next.sampleSteps = withoutEditedSettings(std::move(next.sampleSteps), next.pipeline);
    if (next.hasSameContent(state()))
        sampleSteps_ = next.sampleSteps;
    else
        history_.push(new Edit(*this, name, std::move(next)));
}

void Workspace::restore(const State& state)
{
    // Update all state before emitting any signal.
    const int shownId = currentSource() ? currentSource()->id() : 0;
    const std::string shownPath = currentSource() ? currentSource()->input().path : "";
    const bool sourcesDiffer = state.sources != sources_.entries();
    if (sourcesDiffer) {
        sources_.assign(state.sources);
        currentRow_ = state.row;
    }
    const bool showsAnother =
        currentSource() ? currentSource()->id() != shownId || currentSource()->input().path != shownPath : shownId != 0;
    const bool framingDiffers = batch::inputOverridesOf(pipeline_, measurementSettings_) !=
                                batch::inputOverridesOf(state.pipeline, state.measurementSettings);
    const bool measurementDiffers =
        std::exchange(measurementSettings_, state.measurementSettings) != state.measurementSettings;
    const Pipeline before = std::exchange(pipeline_, state.pipeline);
    const bool appearanceDiffers = std::exchange(appearance_, state.appearance) != state.appearance;
    sampleSteps_ = state.sampleSteps;

    if (before != pipeline_)
        emitPipelineChanged(before);
    if (framingDiffers)
        Q_EMIT resultInvalidated();
    if (measurementDiffers)
        Q_EMIT measurementChanged();
    if (appearanceDiffers)
        Q_EMIT appearanceChanged();
    if (sourcesDiffer)
        Q_EMIT sourcesChanged();
    if (showsAnother)
        emitCurrentSourceChanged(state.frame);
}

void Workspace::emitPipelineChanged(const Pipeline& before)
{
    watchSettingFiles();
    const auto [was, is] = std::ranges::mismatch(before, pipeline_);
    const auto index = static_cast<int>(is - pipeline_.begin());
    const bool isOneStep = before.size() == pipeline_.size() && was->operation == is->operation &&
                           std::equal(std::next(was), before.end(), std::next(is));

    // If an earlier step's output is shown, switch to the final output so that the edit is visible.
    const bool leavesStep = viewState_.step && (!isOneStep || index > *viewState_.step);
    if (leavesStep)
        viewState_.step.reset();
    if (isOneStep)
        Q_EMIT stepChanged(index);
    else
        Q_EMIT stepsRearranged();
    if (leavesStep)
        Q_EMIT viewStateChanged();
    Q_EMIT pipelineChanged();
    Q_EMIT resultInvalidated();
}

void Workspace::notifyFilesChanged()
{
    Q_EMIT pipelineChanged();
    Q_EMIT resultInvalidated();
}

const Source* Workspace::currentSource() const
{
    return currentRow_ < 0 ? nullptr : &sources()[currentRow_];
}

void Workspace::selectSource(int row, int frame)
{
    if (row == currentRow_ || row < 0 || row >= std::ssize(sources()))
        return;
    currentRow_ = row;
    emitCurrentSourceChanged(frame);
}

void Workspace::emitCurrentSourceChanged(int frame)
{
    viewState_.frame = frameCount() == 0 || frame < frameCount() ? frame : 0;
    Q_EMIT currentSourceChanged();
    Q_EMIT resultInvalidated();
}

int Workspace::globalFrameOffset() const
{
    int first = 0;
    for (int row = 0; row < currentRow_; ++row)
        first += sources()[row].frameCountInExports();
    return first;
}

int Workspace::frameCount() const
{
    const Source* source = currentSource();
    return source && source->frames ? source->frames->frameCount() : 0;
}

void Workspace::showFrame(int frame)
{
    if (frame == viewState_.frame || frame < 0 || frame >= frameCount())
        return;
    viewState_.frame = frame;
    Q_EMIT frameChanged();
    if (outputKind() == ops::OutputKind::Frames)
        Q_EMIT resultInvalidated();
}

void Workspace::showStep(std::optional<int> index)
{
    if (index && *index + 1 >= std::ssize(pipeline_))
        index.reset();
    if (std::exchange(viewState_.step, index) == index)
        return;
    Q_EMIT viewStateChanged();
    Q_EMIT resultInvalidated();
}

void Workspace::setComparing(bool isComparing)
{
    if (std::exchange(viewState_.isComparing, isComparing) == isComparing)
        return;
    Q_EMIT viewStateChanged();
    Q_EMIT resultInvalidated();
}

Pipeline Workspace::shownPipeline() const
{
    return {pipeline_.begin(), viewState_.step ? pipeline_.begin() + *viewState_.step + 1 : pipeline_.end()};
}

document::Document blankDocument()
{
    return {.appearance = {.colours = ColourMap::Automatic}};
}

std::optional<std::string> referencePathOf(const Pipeline& pipeline)
{
    const std::optional<int> index = ops::matchStepIndex(pipeline);
    if (!index)
        return std::nullopt;
    const Step& step = pipeline[*index];
    const auto* file = std::get_if<FileName>(&step.settings.valueOf(*step.operation->imageSetting()));
    return file ? file->path : "";
}

} // namespace ocellus::model
