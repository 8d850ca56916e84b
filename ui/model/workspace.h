#pragma once

#include "engine/document/document.h"
#include "engine/ops/operation.h"
#include "engine/ops/rims/object_at.h"
#include "ui/model/file_watcher.h"
#include "ui/model/selection_model.h"
#include "ui/model/serial_task_queue.h"
#include "ui/model/source_list.h"

#include <QUndoStack>

#include <map>

namespace ocellus::samples {
struct Sample;
}

namespace ocellus::model {

/// The UI's model: the sources, the pipeline, the measurement settings, the appearance and the view state. Panels
/// change it and connect to its signals, so they need not know each other. Use it from the UI thread.
///
/// A change to anything but the view state is an edit, and can be undone.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();

    document::Document document() const;

    /// Replaces everything, and clears the undo history.
    void load(const document::Document& document);

    QUndoStack& history() { return history_; }
    const QUndoStack& history() const { return history_; }

    /// The edits between these two calls form one undo step.
    void beginUndoGroup() { undoGroup_ = ++lastUndoGroup_; }
    void endUndoGroup() { undoGroup_.reset(); }

    // Sources

    const std::vector<Source>& sources() const { return sources_.all(); }
    int rowOf(int sourceId) const { return sources_.rowOf(sourceId); }
    int currentRow() const { return currentRow_; }

    /// Null when there are no sources.
    const Source* currentSource() const;

    /// Adds images, videos, folders and cameras, and shows the first. A .json file is loaded as the pipeline, and a .cl
    /// file is added as a step. New sources replace any built-in samples, and reset the samples' detector settings.
    void open(const QStringList& paths, const PlaneSelection& planes = {});

    /// Also adds the sample's steps. They replace another sample's steps, but keep the user's own.
    void openSample(const samples::Sample& sample);
    void openPasted(const QImage& image);

    void selectSource(int row, int frame = 0);
    void removeSource(int row);

    /// See SourceList::setCameraFrames().
    void setCameraFrames(int sourceId, std::shared_ptr<io::Inputs> frames)
    {
        sources_.setCameraFrames(sourceId, std::move(frames));
    }

    /// Reopens the current source on another series, channel or time point.
    void choosePlanes(const PlaneSelection& planes);

    /// Gives the current source a new path, and relinks other missing sources that moved with it.
    void relocateSource(const QString& path);

    /// The current frame, or the current slice in a volume.
    int frame() const { return viewState_.frame; }

    /// The index of the current source's first frame when all sources are exported together.
    int globalFrameOffset() const;

    /// The current source's frame count; 0 until it is open.
    int frameCount() const;
    void showFrame(int frame);

    // Steps

    const Pipeline& pipeline() const { return pipeline_; }
    void setPipeline(Pipeline pipeline);

    /// Whether the pipeline has steps other than a sample's unchanged ones.
    bool hasUserSteps() const { return !pipeline_.empty() && pipeline_ != sampleSteps_; }

    /// Inserts the step as insertStep() does, and returns its index.
    int addStep(const OperationInfo& operation);
    void duplicateStep(int index);
    void removeStep(int index);
    void moveStep(int from, int to);

    /// Changes a step's settings, or enables or disables it.
    void changeStep(int index, Step step);

    /// Adds a kernel that the user chose. It replaces a kernel step that has no file yet, if there is one.
    void addKernel(Step step);

    /// Call when a file that a step refers to has changed, though the pipeline has not.
    void notifyFilesChanged();

    /// Sets the object that the match step searches for. Adds that step if needed.
    void setReferenceImage(const Image& image);

    void savePipeline(const QString& path);

    // Measuring

    const analysis::MeasurementSettings& measurementSettings() const { return measurementSettings_; }

    /// `name` appears in the Undo menu, as in "drawing a region".
    void changeMeasurement(const QString& name, const std::function<void(analysis::MeasurementSettings&)>& change);

    /// Manual corrections. `shown` is the displayed, measured result, and `table` one of its own. Without an index, the
    /// outline is added.
    void placeOutline(const Frame& frame, const Table& table, std::optional<int> index, const Ellipse& outline);
    void editParticles(const Frame& frame, const Schema& schema, const analysis::ParticleEdit& edit);
    void deleteSelection(const FrameResult& shown);

    /// Adds a track step too, if there is none.
    void addCountingLine(const Segment& line);

    /// Puts the current source in that group, or in none if the name is empty.
    void setGroupOfSource(const std::string& name);

    /// Sets the radius range and polarity of the circles step from the examples. Adds that step if needed.
    void configureFromExamples(std::span<const ops::ClickedObject> examples, Size frame);

    /// The measuring line drawn on the frame. Setting it cannot be undone.
    const std::optional<Segment>& ruler() const { return ruler_; }
    void setRuler(const std::optional<Segment>& ruler);

    // The view

    const Appearance& appearance() const { return appearance_; }
    void changeAppearance(const std::function<void(Appearance&)>& change);

    const document::ViewState& viewState() const { return viewState_; }

    /// Shows the output of the step at `index`, or of the last step for nullopt.
    void showStep(std::optional<int> index);
    /// Turns the before/after comparison on or off.
    void setComparing(bool isComparing);
    void storeCamera(const std::optional<document::Camera>& camera) { viewState_.camera = camera; }
    void storeVolumeState(const document::VolumeViewState& state) { viewState_.volume = state; }

    /// The steps up to and including the one whose output is shown.
    Pipeline shownPipeline() const;
    ops::OutputKind outputKind() const { return ops::outputKindOf(shownPipeline()); }

    SelectionModel& selectionModel() { return selectionModel_; }

Q_SIGNALS:
    void sourcesChanged();
    void sourceOpened(int row);

    /// Emitted before sourceOpened() if the source's files changed on disk.
    void sourceReloaded(int row);

    /// Another source was selected, or the selected one has finished opening.
    void currentSourceChanged();
    void frameChanged();

    /// The user has opened a camera, which is now the current source. Loading and undoing do not emit it.
    void cameraChosen();

    /// Steps were added, removed or moved.
    void stepsRearranged();
    void stepChanged(int index);

    /// Emitted after stepsRearranged() or stepChanged(), and by notifyFilesChanged().
    void pipelineChanged();
    /// Emitted before loading steps from a file, whose kernels may be someone else's.
    void aboutToLoadSteps();

    /// Emitted before a step gets a kernel file that the user picked.
    void kernelChosen(const std::string& path);

    /// The user wants to edit this step's kernel.
    void kernelEditorRequested(int index);
    void appearanceChanged();
    void measurementChanged();
    void rulerChanged();
    void countingLineAdded();

    /// Another step's output is shown, or the comparison was turned on or off.
    void viewStateChanged();

    /// A document was loaded, and the views should restore `viewState`.
    void loaded(const ocellus::document::ViewState& viewState);

    /// Emitted after every change that makes the displayed result stale.
    void resultInvalidated();

    void infoMessage(const QString& message);
    void errorOccurred(const QString& message);

private:
    /// The snapshot that undo restores. `row` and `frame` are restored only if the sources differ.
    struct State {
        std::vector<SourceEntry> sources;
        Pipeline pipeline;
        Appearance appearance;
        analysis::MeasurementSettings measurementSettings;
        int row = -1;
        int frame = 0;
        Pipeline sampleSteps; ///< Steps that came with samples, without the detector settings edited since

        bool hasSameContent(const State& other) const;
    };
    class Edit;

    State state() const
    {
        return {sources_.entries(), pipeline_, appearance_, measurementSettings_, currentRow_, frame(), sampleSteps_};
    }
    void edit(const QString& name, State next);
    void editPipeline(const QString& name, Pipeline pipeline);
    void restore(const State& state);
    void emitPipelineChanged(const Pipeline& before);
    void emitCurrentSourceChanged(int frame);
    void addSource(State& state, Input input);

    /// Returns a message for the user, or an empty string if nothing changed.
    static QString closeSamples(State& state);

    void onSourceReloaded(int sourceId);
    void watchSettingFiles();

    /// Runs `store` on a worker, then passes the path that it returns to `use` on the UI thread.
    void storeImageAsync(std::function<std::string()> store, std::function<void(const std::string&)> use);

    SourceList sources_;
    int currentRow_ = -1;
    int lastId_ = 0;
    Pipeline pipeline_;
    Pipeline sampleSteps_;
    Appearance appearance_;
    analysis::MeasurementSettings measurementSettings_;
    std::optional<Segment> ruler_;
    document::ViewState viewState_; ///< Its `source` is unused; currentRow_ holds that
    SelectionModel selectionModel_;
    QUndoStack history_;
    std::optional<int> undoGroup_;
    int lastUndoGroup_ = 0;
    std::map<std::string, std::string> settingFileVersions_; ///< By path
    FileWatcher settingFileWatcher_;
    SerialTaskQueue storeQueue_{*this};
};

/// Appends a step and returns its index. A filter goes before any trailing detectors, so that it affects them.
int insertStep(Pipeline& pipeline, const OperationInfo& operation);

/// The document of a new, empty window.
document::Document blankDocument();

/// The path of the match step's reference image: nullopt if there is no such step, and empty if it has no image yet.
std::optional<std::string> referencePathOf(const Pipeline& pipeline);

} // namespace ocellus::model
