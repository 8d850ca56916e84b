#pragma once

#include "engine/measure/population.h"
#include "ui/workspace/source_runner.h"
#include "ui/workspace/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus {

/// Measures all the frames of the source in the background, while there is a track step or someone wants that. It keeps
/// what was found, so a correction or a new limit takes no work on the device.
class MeasurementScan : public QObject {
    Q_OBJECT

public:
    struct Results {
        Population population;
        std::map<int, FrameResult> frames; ///< With no pixels; only if there are tracks
    };

    MeasurementScan(Workspace& workspace, SourceRunner::Submit submit);
    ~MeasurementScan() override { reset(); }

    /// Whether there are several frames, and something in them that has a size.
    bool applies() const;
    void setRequested(bool isRequested);

    /// Of the frames so far. Null before the first.
    const std::shared_ptr<const Results>& measured() const { return measured_; }

    /// Whether that is of all the frames, and answers to the latest change.
    bool isComplete() const { return measured_ && next_ == workspace_.frameCount() && !isMeasuring_ && !isStale_; }

    /// Where and why it stopped before the last frame, if it did.
    const QString& problem() const { return problem_; }

    /// Gives a measured frame its tracks and their trails, if they are known yet.
    void addTracks(FrameResult& result) const;

    /// It gives way to exports, and then goes on where it was.
    void pause();
    void resume();

Q_SIGNALS:
    void changed();

private:
    void reset();
    void restart();
    void onPipelineChanged();
    void onMeasurementChanged();
    void scan();
    void invalidate();
    void measure();

    Workspace& workspace_;
    Pipeline pipeline_;
    std::optional<Box> bounds_;
    std::vector<std::shared_ptr<const FrameResult>> unmeasured_;
    std::shared_ptr<const Results> measured_;
    int next_ = 0;
    QString problem_;
    bool isRequested_ = false, isPaused_ = false;
    bool isMeasuring_ = false, isStale_ = false;
    QTimer debounce_; ///< So that a slider can come to rest first
    QTimer throttle_; ///< Between two measurings
    std::stop_source scanStop_, measureStop_;
    SourceRunner runner_;
    WorkerPool measurer_{1};
};

} // namespace ocellus
