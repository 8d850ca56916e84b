#pragma once

#include "ui/controllers/preview.h"
#include "ui/model/workspace.h"

#include <QTimer>

#include <map>

namespace ocellus::controllers {

/// Holds the crosshair and rotation of the volume view, and requests the matching slices and projection from the
/// engine. Only one request runs at a time, and the next one uses the latest state.
class VolumeController : public QObject {
    Q_OBJECT

public:
    /// `submit` sends a request to the engine. The engine's threads must stop before this object is destroyed.
    VolumeController(model::Workspace& workspace, std::function<void(runtime::VolumeViewRequest)> submit);

    /// The crosshair's z is the workspace's current frame.
    void moveTo(ops::Voxel crosshair);
    ops::Voxel crosshair() const { return view_.crosshair; }

    /// While `isMoving`, the projection is rendered at low resolution, for speed.
    void rotateTo(ops::Rotation rotation, bool isMoving);
    ops::Rotation rotation() const { return view_.rotation; }

    void setProjectionSide(int pixels);

    /// Call when a new volume starts loading.
    void restart();
    void onSlicesAdded();

    /// Shows that result of a part of one slice, until the volume is complete.
    void addRegion(FrameResult region);
    void onVolumeComplete();
    void stop();

    bool isUpToDate() const { return !isActive_ || (isComplete_ && !isRendering_ && !isPending_); }

Q_SIGNALS:
    void previewReady(const ocellus::controllers::SharedPreview& preview);
    void failed(const ocellus::Error& error);

private:
    enum class Update { Sections, All };

    void storeVolumeState();
    void requestUpdate(Update update);
    void submitIfPending();
    void receive(const SharedPreview& preview, bool wasAtMiddle);

    model::Workspace& workspace_;
    std::function<void(runtime::VolumeViewRequest)> submit_;
    std::shared_ptr<VolumePreviewBuilder> builder_;
    ops::VolumeView view_{.rotation = {30, 20}};
    std::uint64_t volume_ = 0;           ///< Identifies the volume; incremented on each restart
    std::map<int, FrameResult> regions_; ///< By slice
    QTimer loadingTimer_;
    bool atMiddle_ = true;
    bool isActive_ = false, isComplete_ = false, isMoving_ = false;
    bool isRendering_ = false, isPending_ = false, needsProjection_ = true;
};

} // namespace ocellus::controllers
