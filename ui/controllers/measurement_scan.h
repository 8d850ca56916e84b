#pragma once

#include "engine/analysis/drift.h"
#include "engine/analysis/population.h"
#include "ui/controllers/scan_results.h"
#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"

#include <QTimer>

#include <stop_token>

namespace ocellus::controllers {

/// Measures every frame of the current source in the background, if the pipeline has a track step or a panel has
/// requested it. It caches the detections, so a correction or a new threshold needs no work on the device.
///
/// For a camera, it measures the most recent of the frames that it is given.
class MeasurementScan : public QObject {
    Q_OBJECT

public:
    struct Results {
        analysis::Population population;
        std::map<int, FrameResult> frames;   ///< Without pixels; filled only when tracking
        std::vector<analysis::Drift> drifts; ///< Of the frames that were aligned
    };

    MeasurementScan(model::Workspace& workspace, DeviceController& devices);
    ~MeasurementScan() override { reset(); }

    /// Whether the source has several frames and the pipeline aligns them, tracks, or detects something with a size.
    bool applies() const;
    void setRequested(bool isRequested);

    /// The column that the population collects. If it is empty, or the table lacks it, that is the size.
    void setColumn(const std::string& column);

    /// The results for the frames scanned so far. Null before the first.
    const std::shared_ptr<const Results>& measured() const { return measured_; }

    /// Whether measured() covers all frames and reflects the latest change.
    bool isComplete() const
    {
        return measured_ &&
               (isRolling() || (scanner_.nextFrame() == workspace_.frameCount() && !isMeasuring_ && !isStale_));
    }

    /// Whether the source is a camera.
    bool isRolling() const { return workspace_.currentSource() && workspace_.currentSource()->isCamera(); }

    /// How far back a camera's statistics reach. With a fast camera or many objects, fewer frames are kept.
    std::chrono::seconds rollingSpan() const { return rollingSpan_; }
    void setRollingSpan(std::chrono::seconds span) { rollingSpan_ = span; }
    void addLiveFrames(std::span<const ScannedFrame> frames);

    /// Discards the results, and scans again.
    void restart();

    /// Why the scan stopped early, and at which frame. Empty if it did not.
    const QString& problem() const { return problem_; }

    /// Adds track IDs and trails to a measured frame, if they are known yet.
    void addTracks(FrameResult& result) const;

    void setPaused(bool isPaused) { scanner_.setPaused(isPaused); }

Q_SIGNALS:
    void changed();

private:
    void reset();
    void onPipelineChanged();
    void onMeasurementChanged();
    void scan();
    void invalidate();
    void measure();

    model::Workspace& workspace_;
    Pipeline pipeline_;
    InputOverrides overrides_;
    std::string column_;
    std::chrono::seconds rollingSpan_{10};
    std::vector<ScannedFrame> unmeasured_;
    std::shared_ptr<const Results> measured_;

    QString problem_;
    bool isRequested_ = false;
    bool isMeasuring_ = false, isStale_ = false;

    QTimer throttle_; ///< Limits how often the results are recomputed
    std::stop_source measureStop_;
    SourceScanner scanner_;
    TaskQueue measurer_;
};

} // namespace ocellus::controllers
