#include "ui/controllers/volume_controller.h"

#include "ui/controllers/region_preview.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

VolumeController::VolumeController(model::Workspace& workspace, std::function<void(runtime::VolumeViewRequest)> submit)
    : workspace_(workspace), submit_(std::move(submit)), builder_(std::make_shared<VolumePreviewBuilder>())
{
    // Rendering competes with loading for the device, so throttle updates while the volume loads.
    loadingTimer_.setSingleShot(true);
    loadingTimer_.setInterval(120);
    connect(&loadingTimer_, &QTimer::timeout, this, [this] { requestUpdate(Update::All); });
    connect(&workspace, &model::Workspace::currentSourceChanged, this, [this] {
        view_.crosshair.z = workspace_.frame();
        atMiddle_ = workspace_.frame() == 0 || !workspace_.viewState().volume;
    });
    connect(&workspace, &model::Workspace::loaded, this, [this](const document::ViewState& viewState) {
        if (const std::optional<document::VolumeViewState>& state = viewState.volume) {
            view_.crosshair = {state->x, state->y, viewState.frame};
            view_.rotation = {state->yaw, state->pitch};
        }
    });
    connect(&workspace, &model::Workspace::frameChanged, this, [this] {
        if (std::exchange(view_.crosshair.z, workspace_.frame()) != workspace_.frame())
            requestUpdate(Update::Sections);
    });
}

void VolumeController::storeVolumeState()
{
    workspace_.storeVolumeState({view_.crosshair.x, view_.crosshair.y, view_.rotation.yaw, view_.rotation.pitch});
}

void VolumeController::moveTo(ops::Voxel crosshair)
{
    view_.crosshair = crosshair;
    atMiddle_ = false;
    storeVolumeState();
    workspace_.showFrame(crosshair.z);
    requestUpdate(Update::Sections);
}

void VolumeController::rotateTo(ops::Rotation rotation, bool isMoving)
{
    view_.rotation = rotation;
    isMoving_ = isMoving;
    storeVolumeState();
    requestUpdate(Update::All);
}

void VolumeController::setProjectionSide(int pixels)
{
    if (std::exchange(view_.side, pixels) != pixels)
        requestUpdate(Update::All);
}

void VolumeController::restart()
{
    stop();
    isActive_ = true;
}

void VolumeController::onSlicesAdded()
{
    if (isActive_ && !loadingTimer_.isActive() && !isRendering_)
        loadingTimer_.start();
}

void VolumeController::addRegion(FrameResult region)
{
    const int slice = region.frame.index;
    regions_[slice] = std::move(region);
    if (slice == view_.crosshair.z)
        requestUpdate(Update::Sections);
}

void VolumeController::onVolumeComplete()
{
    isComplete_ = true;
    regions_.clear();
    loadingTimer_.stop();
    requestUpdate(Update::All);
}

void VolumeController::stop()
{
    ++volume_;
    regions_.clear();
    loadingTimer_.stop();
    isActive_ = isComplete_ = isPending_ = false;
    needsProjection_ = true;
}

void VolumeController::requestUpdate(Update update)
{
    needsProjection_ |= update == Update::All;
    isPending_ = isActive_;
    submitIfPending();
}

void VolumeController::submitIfPending()
{
    if (!isPending_ || isRendering_)
        return;
    isPending_ = false;
    isRendering_ = true;
    runtime::VolumeViewRequest request{view_, atMiddle_};
    request.view.isCoarse = isMoving_ || !isComplete_;
    constexpr int roughSide = 192;
    if (!std::exchange(needsProjection_, false))
        request.view.side = 0;
    else if (request.view.isCoarse)
        request.view.side = std::min(view_.side, roughSide);

    const auto region = regions_.find(view_.crosshair.z);
    request.onResult = [this, builder = builder_, volume = volume_, isComplete = isComplete_, wasAtMiddle = atMiddle_,
                        region = region == regions_.end() ? FrameResult()
                                                          : region->second](runtime::VolumeViewResult views) {
        if (Image& xy = views.panes.front(); !region.image.empty())
            xy = withRegion(xy, views.slice.mapping, region);
        model::postTo(this, [this, volume, wasAtMiddle, preview = builder->make(views, volume, isComplete)] {
            if (volume == volume_)
                receive(preview, wasAtMiddle);
        });
    };
    request.onEnd = [this](const runtime::JobEnd& end) {
        model::postTo(this, [this, end] {
            isRendering_ = false;
            if (end.error)
                Q_EMIT failed(*end.error);
            submitIfPending();
        });
    };
    submit_(std::move(request));
}

void VolumeController::receive(const SharedPreview& preview, bool wasAtMiddle)
{
    if (wasAtMiddle && std::exchange(atMiddle_, false)) {
        view_.crosshair = preview->volume->view.crosshair;
        storeVolumeState();
        workspace_.showFrame(view_.crosshair.z);
    }
    Q_EMIT previewReady(preview);
}

} // namespace ocellus::controllers
