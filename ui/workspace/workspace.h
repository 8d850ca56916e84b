#pragma once

#include "engine/document/document.h"
#include "engine/measure/circle_fit.h"
#include "engine/ops/operation.h"
#include "ui/workspace/file_watcher.h"
#include "ui/workspace/selection_model.h"
#include "ui/workspace/serial_task_queue.h"
#include "ui/workspace/source_list.h"

#include <QUndoStack>

#include <map>

namespace ocellus {

struct Sample;

/// What the person is working on: the sources, the pipeline, how it is shown, and where they are looking. Panels change
/// it and follow its signals, and so need not know each other. It belongs to the UI thread.
///
/// A change to the sources, the pipeline, the protocol or the appearance is an edit, and can be undone. Looking around
/// is not.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();

    Document document() const;

    /// Replaces everything, and forgets the history.
    void load(const Document& document);

    QUndoStack& history() { return history_; }
    const QUndoStack& history() const { return history_; }

    /// The edits between these two are undone as one.
    void beginUndoGroup() { undoGroup_ = ++lastUndoGroup_; }
    void endUndoGroup() { undoGroup_.reset(); }

    // Sources

    const std::vector<Source>& sources() const { return sources_.all(); }
    int rowOf(int sourceId) const { return sources_.rowOf(sourceId); }
    int currentRow() const { return currentRow_; }

    /// Null when there are no sources.
    const Source* currentSource() const;

    /// Adds pictures, videos and folders, and shows the first. A .json file is loaded as the pipeline, and a .cl file
    /// added as a step. The new sources replace any samples, and the detector settings that came with those.
    void open(const QStringList& paths, const PlaneSelection& planes = {});

    /// Also brings in its steps: in place of another sample's, but after any that the person made.
    void openSample(const Sample& sample);
    void openPasted(const QImage& image);

    void selectSource(int row, int frame = 0);
    void removeSource(int row);

    /// Opens the current source again, on another channel or time point.
    void choosePlanes(const PlaneSelection& planes);

    /// Says where the current source is now. Other missing ones that have moved with it are found too.
    void relocateSource(const QString& path);

    /// In a volume, the slice in view.
    int frame() const { return viewState_.frame; }

    /// The number that an export of all sources gives to the current source's first frame.
    int globalFrameOffset() const;

    /// Of the current source; 0 until it is open.
    int frameCount() const;
    void showFrame(int frame);

    // Steps

    const Pipeline& pipeline() const { return pipeline_; }
    void setPipeline(Pipeline pipeline);

    /// Whether there are steps that did not simply come with a sample.
    bool hasUserSteps() const { return !pipeline_.empty() && pipeline_ != sampleSteps_; }

    /// A filter goes before the detectors at the end, where it has an effect on them. Returns the step's place.
    int addStep(const OperationInfo& operation);
    void duplicateStep(int index);
    void removeStep(int index);
    void moveStep(int from, int to);

    /// For new settings, or a step turned on or off.
    void changeStep(int index, Step step);

    /// For a kernel that the person chose. It takes the place of a kernel step that has no file yet.
    void addKernel(Step step);

    /// A file that a step names has changed, though the pipeline has not.
    void notifyFilesChanged();

    /// Makes the picture the reference of the step that looks for an object, which is added if there is none.
    void setReferenceImage(const Image& image);

    void savePipeline(const QString& path);

    // Measuring

    const MeasurementSettings& measurementSettings() const { return measurementSettings_; }

    /// `name` is the edit's, as in "drawing a region".
    void changeMeasurement(const QString& name, const std::function<void(MeasurementSettings&)>& change);

    /// Both take the measured result that is in view. With no index the circle is new.
    void placeCircle(const FrameResult& shown, std::optional<int> index, const Circle& circle);
    void deleteSelectedCircles(const FrameResult& shown);

    struct Example {
        Circle circle;
        CirclePolarity polarity;
    };

    /// Sets the circles step, which is added if there is none, to find circles like these.
    void configureFromExamples(std::span<const Example> examples, Size frame);

    /// A line over the frame. Drawing it is no edit.
    const std::optional<Segment>& ruler() const { return ruler_; }
    void setRuler(const std::optional<Segment>& ruler);

    // The view

    const Appearance& appearance() const { return appearance_; }
    void changeAppearance(const std::function<void(Appearance&)>& change);

    const ViewState& viewState() const { return viewState_; }

    /// With none, the last.
    void showStep(std::optional<int> index);
    void setComparing(bool isComparing);
    void storeCamera(const std::optional<Camera>& camera) { viewState_.camera = camera; }
    void storeVolumeState(const VolumeViewState& stance) { viewState_.volume = stance; }

    /// The steps up to the one whose output is shown, and what they make.
    Pipeline shownPipeline() const;
    OutputKind outputKind() const { return outputKindOf(shownPipeline()); }

    SelectionModel& selectionModel() { return selectionModel_; }

Q_SIGNALS:
    void sourcesChanged();
    void sourceOpened(int row);

    /// Comes before sourceOpened(), for a source whose files have changed on the disk.
    void sourceReloaded(int row);

    /// Another source was selected, or the selected one has finished opening.
    void currentSourceChanged();
    void frameChanged();

    /// Steps were added, removed or moved.
    void stepsRearranged();
    void stepChanged(int index);

    /// Follows either of those two.
    void pipelineChanged();
    /// Comes before steps that may be someone else's.
    void aboutToLoadSteps();

    /// Comes before a step with a kernel that the person picked.
    void kernelChosen(const std::string& path);

    /// The person wants to see this step's source.
    void kernelEditorRequested(int index);
    void appearanceChanged();
    void measurementChanged();
    void rulerChanged();

    /// Another step's output is shown, or the comparison was turned on or off.
    void viewStateChanged();

    /// The views should go where this says.
    void loaded(const ocellus::ViewState& viewState);

    /// Follows every change that makes the shown result out of date.
    void resultInvalidated();

    void infoMessage(const QString& advice);
    void errorOccurred(const QString& message);

private:
    /// What an edit changes. The place in the sources counts only when they change.
    struct State {
        std::vector<SourceEntry> sources;
        Pipeline pipeline;
        Appearance appearance;
        MeasurementSettings measurementSettings;
        int row = -1;
        int frame = 0;
        Pipeline sampleSteps; ///< Those that came with samples, less the detector settings that were edited since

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

    /// Returns what to tell the user; empty if nothing changed.
    static QString closeSamples(State& state);

    void onSourceReloaded(int sourceId);
    void watchSettingFiles();

    /// Runs `keep` on a worker, and then `use` with the path that it returns.
    void storeImageAsync(std::function<std::string()> keep, std::function<void(const std::string&)> use);

    SourceList sources_;
    int currentRow_ = -1;
    int lastId_ = 0;
    Pipeline pipeline_;
    Pipeline sampleSteps_;
    Appearance appearance_;
    MeasurementSettings measurementSettings_;
    std::optional<Segment> ruler_;
    ViewState viewState_; ///< But for its source
    SelectionModel selectionModel_;
    QUndoStack history_;
    std::optional<int> undoGroup_;
    int lastUndoGroup_ = 0;
    std::map<std::string, std::string> settingFileVersions_; ///< By path
    FileWatcher settingFileWatcher_;
    SerialTaskQueue storeQueue_{*this};
};

/// Adds the step where it has an effect, and returns its place: a filter goes before the detectors at the end.
int insertStep(Pipeline& pipeline, const OperationInfo& operation);

/// What an empty window has.
Document blankDocument();

/// The file of the step that looks for an object: none without such a step, and empty while the step has none.
std::optional<std::string> referencePathOf(const Pipeline& pipeline);

} // namespace ocellus
