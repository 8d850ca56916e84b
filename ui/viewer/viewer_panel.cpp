#include "ui/viewer/viewer_panel.h"

#include "ui/viewer/notice.h"
#include "ui/viewer/player_bar.h"
#include "ui/viewer/welcome.h"

#include <QStackedWidget>
#include <QVBoxLayout>

namespace ocellus {

ViewerPanel::ViewerPanel(Workspace& workspace, EngineBridge& engine, Playback& playback)
    : workspace_(workspace), view_(new ImageView), pages_(new QStackedWidget), deviceNotice_(new Notice),
      sourceNotice_(new Notice)
{
    auto* actionNotice = new Notice;
    auto* skipNotice = new Notice;
    setRole(*skipNotice, Role::Alert);
    pages_->addWidget(new Welcome(workspace));
    pages_->addWidget(view_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (Notice* notice : {deviceNotice_, sourceNotice_, actionNotice, skipNotice})
        layout->addWidget(notice);
    layout->addWidget(pages_, 1);
    layout->addWidget(new PlayerBar(workspace, engine, playback));

    connect(&workspace, &Workspace::currentSourceChanged, this, &ViewerPanel::showSource);
    connect(&workspace, &Workspace::highlighted, view_, &ImageView::setHighlight);
    connect(&workspace, &Workspace::problemArose, this, [=](const QString& message) { actionNotice->say(message); });
    connect(&engine, &EngineBridge::exportEnded, this, [=](bool succeeded, const QString& message) {
        actionNotice->say(message, succeeded ? Role::Notice : Role::Alert);
    });
    connect(&engine, &EngineBridge::exportSkipped, this, [=](const QString& cause) {
        skipNotice->addDetail(cause);
        skipNotice->reword(tr("Frames left out of exports: %1").arg(skipNotice->detailCount()));
    });
    connect(&engine, &EngineBridge::devicesChanged, this, [this] {
        deviceNotice_->say({});
        showSource();
    });
    connect(&engine, &EngineBridge::noDevice, this, [this](const Error& error) {
        deviceNotice_->say(error.what());
        showSource();
    });
    connect(&engine, &EngineBridge::previewChanged, this, [this, &engine] {
        view_->setPreview(engine.preview());
        if (engine.preview())
            sourceNotice_->say({});
    });
    connect(&engine, &EngineBridge::previewFailed, this, [this](const Error& error) {
        if (error.step())
            view_->setPlaceholder(tr("Mend the marked step to see the picture."));
        else
            showProblem(error.what());
    });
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
