#pragma once

#include "ui/workspace/preview.h"
#include "ui/workspace/workspace.h"

#include <QTimer>

namespace ocellus {

/// Where the person is looking in the volume. It asks the engine for one sight at a time, always the latest wish.
class VolumeController : public QObject {
    Q_OBJECT

public:
    /// `send` passes a look to the engine, whose threads must be gone before this is.
    VolumeController(Workspace& workspace, std::function<void(VolumeViewRequest)> submit);

    /// Its z is the workspace's frame.
    void moveTo(Voxel crosshair);
    Voxel crosshair() const { return view_.crosshair; }

    /// While `isMoving`, projections are small and quick.
    void rotateTo(Rotation rotation, bool isMoving);
    Rotation rotation() const { return view_.rotation; }

    void setProjectionSide(int pixels);

    /// A new volume is being gathered.
    void restart();
    void onSlicesAdded();
    void onVolumeComplete();
    void stop();

    bool isUpToDate() const { return !isActive_ || (isComplete_ && !isRendering_ && !isPending_); }

Q_SIGNALS:
    void previewReady(const ocellus::SharedPreview& preview);
    void failed(const ocellus::Error& error);

private:
    enum class Update { Sections, All };

    void storeVolumeState();
    void requestUpdate(Update update);
    void submitIfPending();
    void receive(const SharedPreview& preview, bool wasAtMiddle);

    Workspace& workspace_;
    std::function<void(VolumeViewRequest)> submit_;
    std::shared_ptr<VolumePreviewBuilder> builder_;
    VolumeView view_{.rotation = {30, 20}};
    std::uint64_t volume_ = 0; ///< Counts the restarts
    QTimer loadingTimer_;
    bool atMiddle_ = true;
    bool isActive_ = false, isComplete_ = false, isMoving_ = false;
    bool isRendering_ = false, isPending_ = false, needsProjection_ = true;
};

} // namespace ocellus
