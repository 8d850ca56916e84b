#include "ui/workspace/volume_watch.h"

#include "ui/workspace/qt_support.h"

namespace ocellus {

VolumeWatch::VolumeWatch(Workspace& workspace, std::function<void(Look)> send)
    : workspace_(workspace), send_(std::move(send)), maker_(std::make_shared<VolumePreviewMaker>())
{
    // Looking takes the device from gathering, so a filling volume is shown only now and then.
    whileFilling_.setSingleShot(true);
    whileFilling_.setInterval(120);
    connect(&whileFilling_, &QTimer::timeout, this, [this] { ask(Need::Everything); });
    connect(&workspace, &Workspace::currentSourceChanged, this, [this] {
        view_.crossing.z = workspace_.frame();
        atMiddle_ = workspace_.frame() == 0 || !workspace_.outlook().volume;
    });
    connect(&workspace, &Workspace::loaded, this, [this](const Outlook& outlook) {
        if (const std::optional<VolumeStance>& stance = outlook.volume) {
            view_.crossing = {stance->x, stance->y, outlook.frame};
            view_.attitude = {stance->yaw, stance->pitch};
        }
    });
    connect(&workspace, &Workspace::frameChanged, this, [this] {
        if (std::exchange(view_.crossing.z, workspace_.frame()) != workspace_.frame())
            ask(Need::Sections);
    });
}

void VolumeWatch::noteStance()
{
    workspace_.noteStance({view_.crossing.x, view_.crossing.y, view_.attitude.yaw, view_.attitude.pitch});
}

void VolumeWatch::moveTo(Voxel crossing)
{
    view_.crossing = crossing;
    atMiddle_ = false;
    noteStance();
    workspace_.showFrame(crossing.z);
    ask(Need::Sections);
}

void VolumeWatch::turnTo(Attitude attitude, bool isMoving)
{
    view_.attitude = attitude;
    isMoving_ = isMoving;
    noteStance();
    ask(Need::Everything);
}

void VolumeWatch::setProjectionSide(int pixels)
{
    if (std::exchange(view_.side, pixels) != pixels)
        ask(Need::Everything);
}

void VolumeWatch::restart()
{
    stop();
    isActive_ = true;
}

void VolumeWatch::noteSlices()
{
    if (isActive_ && !whileFilling_.isActive() && !isLooking_)
        whileFilling_.start();
}

void VolumeWatch::noteComplete()
{
    isComplete_ = true;
    whileFilling_.stop();
    ask(Need::Everything);
}

void VolumeWatch::stop()
{
    ++volume_;
    whileFilling_.stop();
    isActive_ = isComplete_ = isDue_ = false;
    needsProjection_ = true;
}

void VolumeWatch::ask(Need need)
{
    needsProjection_ |= need == Need::Everything;
    isDue_ = isActive_;
    lookIfDue();
}

void VolumeWatch::lookIfDue()
{
    if (!isDue_ || isLooking_)
        return;
    isDue_ = false;
    isLooking_ = true;
    Look look{view_, atMiddle_};
    look.view.isRough = isMoving_ || !isComplete_;
    constexpr int roughSide = 192;
    if (!std::exchange(needsProjection_, false))
        look.view.side = 0;
    else if (look.view.isRough)
        look.view.side = std::min(view_.side, roughSide);

    look.onSight = [this, maker = maker_, volume = volume_, wasAtMiddle = atMiddle_](const Sight& sight) {
        postTo(this, [this, volume, wasAtMiddle, preview = maker->make(sight, volume)] {
            if (volume == volume_)
                receive(preview, wasAtMiddle);
        });
    };
    look.onEnd = [this](const JobEnd& end) {
        postTo(this, [this, end] {
            isLooking_ = false;
            if (end.error)
                Q_EMIT failed(*end.error);
            lookIfDue();
        });
    };
    send_(std::move(look));
}

void VolumeWatch::receive(const SharedPreview& preview, bool wasAtMiddle)
{
    if (wasAtMiddle && std::exchange(atMiddle_, false)) {
        view_.crossing = preview->volume->view.crossing;
        noteStance();
        workspace_.showFrame(view_.crossing.z);
    }
    Q_EMIT sighted(preview);
}

} // namespace ocellus
