#include "ui/viewer/viewer_panel.h"

#include "ui/viewer/notice.h"
#include "ui/viewer/plane_bar.h"
#include "ui/viewer/player_bar.h"
#include "ui/viewer/volume_viewer.h"
#include "ui/viewer/welcome.h"

#include <QStackedWidget>
#include <QVBoxLayout>

namespace ocellus {

ViewerPanel::ViewerPanel(Workspace& workspace, EngineBridge& engine, Playback& playback)
    : workspace_(workspace), view_(new ImageView), volume_(new VolumeViewer(engine.volume())),
      pages_(new QStackedWidget), deviceNotice_(new Notice), sourceNotice_(new Notice)
{
    auto* actionNotice = new Notice;
    Notice* skipNotice = makeSkipNotice(engine, &EngineBridge::exportSkipped, tr("Frames left out of exports: %1"));
    Notice* gapNotice = makeSkipNotice(engine, &EngineBridge::sliceSkipped, tr("Frames left out of the volume: %1"));
    pages_->addWidget(new Welcome(workspace));
    pages_->addWidget(view_);
    pages_->addWidget(volume_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (Notice* notice : {deviceNotice_, sourceNotice_, actionNotice, skipNotice, gapNotice, offerPicking()})
        layout->addWidget(notice);
    layout->addWidget(pages_, 1);
    layout->addWidget(new PlaneBar(workspace));
    layout->addWidget(new PlayerBar(workspace, engine, playback));

    connect(&workspace, &Workspace::currentSourceChanged, this, &ViewerPanel::showSource);
    for (const View* view : views())
        connect(&workspace, &Workspace::highlighted, view, &View::setHighlight);
    // An estimate comes whenever the frames are read afresh.
    connect(&engine, &EngineBridge::estimated, gapNotice, [gapNotice] { gapNotice->say({}); });
    connect(&workspace, &Workspace::problemArose, this, [=](const QString& message) { actionNotice->say(message); });
    connect(&engine, &EngineBridge::exportEnded, this, [=](bool succeeded, const QString& message) {
        actionNotice->say(message, succeeded ? Role::Notice : Role::Alert);
    });
    connect(&engine, &EngineBridge::devicesChanged, this, [this] {
        deviceNotice_->say({});
        showSource();
    });
    connect(&engine, &EngineBridge::noDevice, this, [this](const Error& error) {
        deviceNotice_->say(error.what());
        showSource();
    });
    connect(&engine, &EngineBridge::previewChanged, this, [this, &engine] { showPreview(engine.preview()); });
    connect(&engine, &EngineBridge::previewFailed, this, [this](const Error& error) {
        if (error.step())
            view_->setPlaceholder(tr("Mend the marked step to see the picture."));
        else
            showProblem(error.what());
    });
}

View& ViewerPanel::view() const
{
    return *views().at(pages_->currentWidget() == volume_ ? 1 : 0);
}

std::array<View*, 2> ViewerPanel::views() const
{
    return {view_, volume_};
}

Notice* ViewerPanel::offerPicking()
{
    auto* hint = new Notice;
    connect(view_, &ImageView::picked, &workspace_, &Workspace::lookFor);
    connect(view_, &ImageView::pickingChanged, hint, [hint](bool picking) {
        hint->say(picking
                      ? tr("Drag a box round the object to look for. Or drop a picture of it on the step's Reference.")
                      : QString(),
                  Role::Notice);
    });
    const auto pickIfNeeded = [this] { view_->setPicking(workspace_.soughtFile() == ""); };
    connect(&workspace_, &Workspace::stepsRearranged, this, pickIfNeeded);
    connect(&workspace_, &Workspace::stepChanged, this, pickIfNeeded);
    return hint;
}

Notice* ViewerPanel::makeSkipNotice(EngineBridge& engine, void (EngineBridge::*skipped)(const QString&),
                                    const QString& heading)
{
    auto* notice = new Notice;
    setRole(*notice, Role::Alert);
    connect(&engine, skipped, this, [=](const QString& cause) {
        notice->addDetail(cause);
        notice->reword(heading.arg(notice->detailCount()));
    });
    return notice;
}

void ViewerPanel::showPreview(const SharedPreview& preview)
{
    const bool isVolume = preview && preview->volume;
    view_->setPreview(isVolume ? nullptr : preview);
    volume_->setPreview(isVolume ? preview : nullptr);
    if (workspace_.currentSource())
        pages_->setCurrentWidget(views().at(isVolume ? 1 : 0));
    if (preview)
        sourceNotice_->say(preview->warning);
}

void ViewerPanel::showSource()
{
    const Source* source = workspace_.currentSource();
    pages_->setCurrentIndex(source ? 1 : 0);
    sourceNotice_->say({});
    if (!source)
        return;
    if (!source->problem.isEmpty())
        showProblem(source->problem);
    else if (!deviceNotice_->isHidden())
        view_->setPlaceholder(tr("Pictures show here once there is a device."));
    else
        view_->setPlaceholder(tr("Opening %1…").arg(source->name));
}

void ViewerPanel::showProblem(const QString& message)
{
    sourceNotice_->say(message);
    view_->setPlaceholder(tr("There is nothing to show."));
}

} // namespace ocellus
