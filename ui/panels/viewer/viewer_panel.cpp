#include "ui/panels/viewer/viewer_panel.h"

#include "engine/ops/user/kernel.h"
#include "ui/model/qt_support.h"
#include "ui/panels/viewer/plane_bar.h"
#include "ui/panels/viewer/player_bar.h"
#include "ui/panels/viewer/tool_strip.h"
#include "ui/panels/viewer/volume_viewer.h"
#include "ui/panels/viewer/welcome_page.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"

#include <QFileInfo>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace ocellus::panels {

ViewerPanel::ViewerPanel(model::Workspace& workspace, controllers::DeviceController& devices,
                         controllers::PreviewController& previews, controllers::ExportController& exports,
                         controllers::KernelManager& kernels, controllers::ObjectScan& objectScan,
                         controllers::Playback& playback)
    : workspace_(workspace), view_(new ImageView(workspace)), volume_(new VolumeViewer(workspace, previews.volume())),
      tools_(new ToolStrip(workspace, *view_)), pages_(new QStackedWidget), notices_(new QVBoxLayout),
      deviceNotice_(addNotice()), sourceNotice_(addNotice()), find_(sourceNotice_->addButton(tr("Locate…")))
{
    widgets::Notice* actionNotice = addNotice();
    for (widgets::Notice* notice :
         {addListNotice(exports, &controllers::ExportController::exportSkipped, tr("Frames skipped in exports: %1")),
          addListNotice(exports, &controllers::ExportController::exportWarning, tr("Export warnings: %1"))})
        connect(&exports, &controllers::ExportController::exportsStarted, notice,
                [notice] { notice->showMessage({}); });
    widgets::Notice* gapNotice =
        addListNotice(previews, &controllers::PreviewController::sliceSkipped, tr("Frames skipped in the volume: %1"));
    addPickingNotice();
    addShownStepNotice();
    addKernelConsentNotice(kernels);
    // Without the scroll area, the welcome page would set the minimum size of every page.
    auto* welcome = new QScrollArea;
    welcome->setWidgetResizable(true);
    welcome->setFocusPolicy(Qt::NoFocus);
    welcome->setWidget(new WelcomePage(workspace));
    pages_->addWidget(welcome);
    pages_->addWidget(view_);
    pages_->addWidget(volume_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    // Notices lie over the image, which would otherwise move under the pointer when one comes or goes.
    auto* notices = new QWidget;
    notices->setLayout(notices_);
    notices_->setContentsMargins({});
    notices_->setSpacing(1);
    auto* middle = new QGridLayout;
    middle->addWidget(tools_, 0, 0);
    middle->addWidget(pages_, 0, 1);
    middle->addWidget(notices, 0, 1, Qt::AlignBottom);
    middle->setColumnStretch(1, 1);
    layout->addLayout(middle, 1);
    layout->addWidget(new PlaneBar(workspace));
    layout->addWidget(new PlayerBar(workspace, previews, objectScan, playback));

    connect(&workspace, &model::Workspace::currentSourceChanged, this, &ViewerPanel::showSource);
    connect(find_, &QPushButton::clicked, this, &ViewerPanel::findSource);
    connect(&workspace, &model::Workspace::infoMessage, this,
            [=](const QString& advice) { actionNotice->showMessage(advice, widgets::Role::Notice); });
    // A new estimate means that the frames are being read again, so clear the list of skipped ones.
    connect(&previews, &controllers::PreviewController::estimateChanged, gapNotice,
            [gapNotice] { gapNotice->showMessage({}); });
    connect(&workspace, &model::Workspace::errorOccurred, this,
            [=](const QString& message) { actionNotice->showMessage(message); });
    connect(&exports, &controllers::ExportController::exportFinished, this,
            [=](bool succeeded, const QString& message) {
                actionNotice->showMessage(message, succeeded ? widgets::Role::Notice : widgets::Role::Alert);
            });
    connect(&devices, &controllers::DeviceController::devicesChanged, this, [this] {
        deviceNotice_->showMessage({});
        showSource();
    });
    connect(&devices, &controllers::DeviceController::noDevice, this, [this](const Error& error) {
        deviceNotice_->showMessage(error.what());
        showSource();
    });
    connect(&previews, &controllers::PreviewController::previewChanged, this,
            [this, &previews] { showPreview(previews.preview()); });
    connect(&previews, &controllers::PreviewController::previewFailed, this, [this](const Error& error) {
        if (error.step())
            view_->setPlaceholder(tr("Fix the marked step to see the image."));
        else
            showProblem(error.what());
    });
}

AbstractView& ViewerPanel::view() const
{
    return *views().at(pages_->currentWidget() == volume_ ? 1 : 0);
}

std::array<AbstractView*, 2> ViewerPanel::views() const
{
    return {view_, volume_};
}

QMenu* ViewerPanel::toolMenu() const
{
    return tools_->menu();
}

widgets::Notice* ViewerPanel::addNotice()
{
    auto* notice = new widgets::Notice;
    notices_->addWidget(notice);
    return notice;
}

void ViewerPanel::addBar(QWidget* bar)
{
    layout()->addWidget(bar);
}

void ViewerPanel::addShownStepNotice()
{
    widgets::Notice* notice = addNotice();
    connect(notice->addButton(tr("Show the last step")), &QPushButton::clicked, this,
            [this] { workspace_.showStep(std::nullopt); });
    connect(&workspace_, &model::Workspace::viewStateChanged, notice, [this, notice] {
        const std::optional<int> step = workspace_.viewState().step;
        notice->showMessage(step ? tr("This is the output of step %1, %2.")
                                       .arg(*step + 1)
                                       .arg(model::translated(workspace_.pipeline().at(*step).operation->label))
                                 : QString(),
                            widgets::Role::Notice);
    });
}

void ViewerPanel::addKernelConsentNotice(controllers::KernelManager& kernels)
{
    widgets::Notice* notice = addNotice();
    const auto firstUnapproved = [this, &kernels]() -> const Step* {
        const auto found = std::ranges::find_if(workspace_.pipeline(), [&](const Step& step) {
            return step.enabled && kernels.needsApproval(step) && kernels.documentOf(step) &&
                   kernels.documentOf(step)->problem().empty();
        });
        return found == workspace_.pipeline().end() ? nullptr : &*found;
    };
    connect(notice->addButton(tr("View source")), &QPushButton::clicked, this, [=, this] {
        Q_EMIT workspace_.kernelEditorRequested(static_cast<int>(firstUnapproved() - workspace_.pipeline().data()));
    });
    connect(notice->addButton(tr("Allow kernel")), &QPushButton::clicked, this,
            [=, &kernels] { kernels.allow(ops::kernelPathOf(*firstUnapproved())); });
    const auto ask = [=] {
        const Step* step = firstUnapproved();
        const QString question =
            step && step->settings[ops::kernelIsTrusted]
                ? tr("%1 came with this pipeline. It is code, and asks to run without safety checks.")
                : tr("%1 came with this pipeline. It is code, so it runs only if you allow it.");
        notice->showMessage(step ? question.arg(QFileInfo(model::toQt(ops::kernelPathOf(*step))).fileName())
                                 : QString(),
                            widgets::Role::Notice);
    };
    connect(&kernels, &controllers::KernelManager::changed, notice, ask);
    connect(&workspace_, &model::Workspace::kernelEditorRequested, notice, ask);
}

void ViewerPanel::findSource()
{
    // A name without an extension is usually a folder.
    const QString name = workspace_.currentSource()->name;
    const QString title = tr("Where is %1?").arg(name);
    const QString path =
        QFileInfo(name).suffix().isEmpty() ? widgets::askForFolder(this, title) : widgets::askForFile(this, title);
    if (!path.isEmpty() && workspace_.currentSource())
        workspace_.relocateSource(path);
}

void ViewerPanel::addPickingNotice()
{
    widgets::Notice* hint = addNotice();
    connect(view_, &ImageView::picked, &workspace_, &model::Workspace::setReferenceImage);
    connect(view_, &ImageView::pickingChanged, hint, [hint](bool picking) {
        hint->showMessage(
            picking ? tr("Drag a box around the object to look for. Or drop an image of it on the step's Reference.")
                    : QString(),
            widgets::Role::Notice);
    });
    connect(&workspace_, &model::Workspace::pipelineChanged, this,
            [this] { view_->setPicking(model::referencePathOf(workspace_.pipeline()) == ""); });
}

template <typename Sender>
widgets::Notice* ViewerPanel::addListNotice(Sender& sender, void (Sender::*signal)(const QString&),
                                            const QString& heading)
{
    widgets::Notice* notice = addNotice();
    widgets::setRole(*notice, widgets::Role::Alert);
    connect(&sender, signal, this, [=](const QString& line) {
        notice->addDetail(line);
        notice->updateMessage(heading.arg(notice->detailCount()));
    });
    return notice;
}

void ViewerPanel::showPreview(const controllers::SharedPreview& preview)
{
    const bool isVolume = preview && preview->volume;
    view_->setPreview(isVolume ? nullptr : preview);
    volume_->setPreview(isVolume ? preview : nullptr);
    tools_->setAvailable(workspace_.currentSource() && !isVolume);
    if (workspace_.currentSource())
        pages_->setCurrentWidget(views().at(isVolume ? 1 : 0));
    if (preview)
        sourceNotice_->showMessage(model::toQt(preview->result.warning));
}

void ViewerPanel::showSource()
{
    const model::Source* source = workspace_.currentSource();
    const bool wasEmpty = pages_->currentIndex() == 0;
    pages_->setCurrentIndex(source ? 1 : 0);
    tools_->setAvailable(source != nullptr);
    if (source && wasEmpty)
        view_->setFocus();
    sourceNotice_->showMessage({});
    find_->setVisible(source && source->isMissing);
    if (!source)
        return;
    if (!source->problem.isEmpty())
        showProblem(source->problem);
    else if (!deviceNotice_->isHidden())
        view_->setPlaceholder(tr("Images show here once there is a device."));
    else if (source->isCamera())
        view_->setPlaceholder(tr("The camera's frames show here once it has started."));
    else
        view_->setPlaceholder((source->frames ? tr("Processing %1…") : tr("Opening %1…")).arg(source->name));
}

void ViewerPanel::showProblem(const QString& message)
{
    sourceNotice_->showMessage(message);
    view_->setPlaceholder(tr("There is nothing to show."));
}

} // namespace ocellus::panels
