#pragma once

#include "engine/core/pipeline.h"
#include "engine/core/worker_pool.h"
#include "engine/io/inputs.h"
#include "engine/ops/operation.h"

#include <QObject>
#include <QStringList>

namespace ocellus {

struct Sample;

/// A file or a folder in the list. It is being opened while it has neither frames nor a problem.
struct Source {
    int id = 0;
    QString name;
    std::string path;
    PlaneChoice planes;
    std::shared_ptr<Inputs> frames;
    QString problem;
};

/// What the person is working on: the sources, the frame in view and the pipeline. Panels change it and follow its
/// signals, and so need not know each other. It belongs to the UI thread, and opens files on workers.
class Workspace : public QObject {
    Q_OBJECT

public:
    ~Workspace() override;

    const std::vector<Source>& sources() const { return sources_; }
    int currentRow() const { return currentRow_; }

    /// Null when there are no sources.
    const Source* currentSource() const;

    /// Adds pictures, videos and folders, and shows the first. A .json file is loaded as the pipeline.
    void open(const QStringList& paths, const PlaneChoice& planes = {});

    /// Also brings in its step: in place of another sample's, but after any that the person made.
    void openSample(const Sample& sample);

    void selectSource(int row);
    void removeSource(int row);

    /// Opens the current source again, on another channel or time point.
    void choosePlanes(const PlaneChoice& planes);

    /// In a volume, the slice in view.
    int frame() const { return frame_; }

    /// Of the current source; 0 until it is open.
    int frameCount() const;
    void showFrame(int frame);

    const Pipeline& pipeline() const { return pipeline_; }
    void setPipeline(Pipeline pipeline);
    Yield yield() const { return yieldOf(pipeline_); }

    /// A filter goes before the detectors at the end, where it has an effect on them. Returns the step's place.
    int addStep(const OperationInfo& operation);
    void removeStep(int index);
    void moveStep(int from, int to);

    /// For new settings, or a step turned on or off.
    void changeStep(int index, Step step);

    /// Makes the picture the reference of the step that looks for an object, which is added if there is none. It is
    /// kept as a file among the user's data, so that a saved pipeline can name it.
    void lookFor(const Image& picture);

    /// That step's file: none without such a step, and empty while the step has none.
    std::optional<std::string> soughtFile() const;

    void savePipeline(const QString& path);

    bool showsOriginal() const { return showsOriginal_; }
    void setShowsOriginal(bool shows);

Q_SIGNALS:
    void sourcesChanged();

    /// Another source was selected, or the selected one has finished opening.
    void currentSourceChanged();
    void frameChanged();

    /// Steps were added, removed or moved.
    void stepsRearranged();
    void stepChanged(int index);

    /// Follows every change that makes the shown result out of date.
    void resultOutdated();

    /// The findings that are selected in a table.
    void highlighted(const ocellus::Findings& findings);
    void problemArose(const QString& message);

private:
    /// `locate` gives the path, and runs on a worker.
    void addSource(const QString& name, std::function<std::string()> locate, const PlaneChoice& planes = {});
    void startOpening(Source source, std::function<std::string()> locate);
    void finishOpening(const Source& opened);
    void announceCurrentSource(int frame = 0);
    void loadPipeline(const QString& path);

    std::vector<Source> sources_;
    int currentRow_ = -1;
    int lastId_ = 0;
    int frame_ = 0;
    Pipeline pipeline_;
    Pipeline samplePipeline_;
    bool showsOriginal_ = false;
    std::atomic<bool> closing_ = false;
    WorkerPool openers_{2};
};

} // namespace ocellus
