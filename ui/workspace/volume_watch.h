#pragma once

#include "ui/workspace/preview.h"
#include "ui/workspace/workspace.h"

#include <QTimer>

namespace ocellus {

/// Where the person is looking in the volume. It asks the engine for one sight at a time, always the latest wish.
class VolumeWatch : public QObject {
    Q_OBJECT

public:
    /// `send` passes a look to the engine, whose threads must be gone before this is.
    VolumeWatch(Workspace& workspace, std::function<void(Look)> send);

    /// Its z is the workspace's frame.
    void moveTo(Voxel crossing);
    Voxel crossing() const { return view_.crossing; }

    /// While `isMoving`, projections are small and quick.
    void turnTo(Attitude attitude, bool isMoving);
    Attitude attitude() const { return view_.attitude; }

    void setProjectionSide(int pixels);

    /// A new volume is being gathered.
    void restart();
    void noteSlices();
    void noteComplete();
    void stop();

    bool isUpToDate() const { return !isActive_ || (isComplete_ && !isLooking_ && !isDue_); }

Q_SIGNALS:
    void sighted(const ocellus::SharedPreview& preview);
    void failed(const ocellus::Error& error);

private:
    enum class Need { Sections, Everything };

    void noteStance();
    void ask(Need need);
    void lookIfDue();
    void receive(const SharedPreview& preview, bool wasAtMiddle);

    Workspace& workspace_;
    std::function<void(Look)> send_;
    std::shared_ptr<VolumePreviewMaker> maker_;
    VolumeView view_{.attitude = {30, 20}};
    std::uint64_t volume_ = 0; ///< Counts the restarts
    QTimer whileFilling_;
    bool atMiddle_ = true;
    bool isActive_ = false, isComplete_ = false, isMoving_ = false;
    bool isLooking_ = false, isDue_ = false, needsProjection_ = true;
};

} // namespace ocellus
