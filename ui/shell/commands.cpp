#include "ui/shell/commands.h"

#include "engine/core/version.h"
#include "engine/samples/samples.h"
#include "ui/devices/device_picker.h"
#include "ui/export/export_dialog.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/viewer/viewer_panel.h"
#include "ui/workspace/qt_support.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

#include <numbers>

namespace ocellus {
namespace {

constexpr const char* lightThemeKey = "view/light-theme";

} // namespace

void applyChosenTheme()
{
    applyTheme(QSettings().value(lightThemeKey).toBool() ? Theme::Light : Theme::Dark);
}

Commands::Commands(QMainWindow& window, const Targets& targets)
    : QObject(&window), window_(window), to_(targets), tools_(window.addToolBar(tr("Tools")))
{
    tools_->setMovable(false);
    tools_->setIconSize({18, 18});
    tools_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools_->toggleViewAction()->setVisible(false);
    addFileMenu();
    addViewMenu();
    addPlayMenu();
    addPipelineMenu();
    addDeviceMenu();
    addHelpMenu();
}

QAction* Commands::needingFrames(int frames, QAction* action)
{
    action->setEnabled(false);
    connect(&to_.workspace, &Workspace::currentSourceChanged, action,
            [=, this] { action->setEnabled(to_.workspace.frameCount() >= frames); });
    return action;
}

void Commands::addFileMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&File"));
    tools_->addAction(
        menu->addAction(lineIcon("open"), tr("&Open…"), QKeySequence::Open, this, &Commands::chooseFiles));
    menu->addAction(tr("Open &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &Commands::chooseFolder);
    QMenu* sampleMenu = menu->addMenu(tr("Open &sample"));
    for (const Sample& sample : samples()) {
        sampleMenu->addAction(tr("%1: %2").arg(toQt(sample.title), toQt(sample.summary)), this,
                              [this, &sample] { to_.workspace.openSample(sample); });
    }
    menu->addSeparator();
    tools_->addAction(
        needingFrames(1, menu->addAction(lineIcon("export"), tr("&Export…"), Qt::CTRL | Qt::Key_E, this,
                                         [this] { (new ExportDialog(to_.workspace, to_.engine, &window_))->open(); })));
    menu->addSeparator();
    menu->addAction(tr("&Close source"), Qt::CTRL | Qt::Key_W, this,
                    [this] { to_.workspace.removeSource(to_.workspace.currentRow()); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
}

void Commands::addViewMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    const ViewerPanel* viewer = &to_.viewer;
    tools_->addSeparator();
    tools_->addAction(needingFrames(1, menu->addAction(lineIcon("fit"), tr("&Fit"), Qt::CTRL | Qt::Key_0, this,
                                                       [viewer] { viewer->view().fit(); })));
    tools_->addAction(
        needingFrames(1, menu->addAction(lineIcon("actual-size"), tr("&Actual size"), Qt::CTRL | Qt::Key_1, this,
                                         [viewer] { viewer->view().showActualSize(); })));
    QAction* zoomIn = menu->addAction(tr("Zoom &in"), this, [viewer] { viewer->view().zoomBy(std::numbers::sqrt2); });
    zoomIn->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), QKeySequence::ZoomOut, this,
                    [viewer] { viewer->view().zoomBy(1 / std::numbers::sqrt2); });

    menu->addSeparator();
    tools_->addSeparator();
    QAction* findings = menu->addAction(lineIcon("findings"), tr("Fi&ndings"), Qt::Key_F, this, [viewer](bool shows) {
        for (View* view : viewer->views())
            view->setShowsFindings(shows);
    });
    QAction* original = menu->addAction(lineIcon("original"), tr("&Before filters"), Qt::Key_B, &to_.workspace,
                                        &Workspace::setShowsOriginal);
    findings->setToolTip(tr("Draw the findings over the picture (F)"));
    original->setToolTip(tr("Show the picture as it was before any filter (B)"));
    for (QAction* toggle : {findings, original}) {
        toggle->setCheckable(true);
        toggle->setIconVisibleInMenu(false);
        tools_->addAction(needingFrames(1, toggle));
    }
    findings->setChecked(true);
    QAction* nearMisses =
        menu->addAction(tr("Near &misses"), Qt::Key_N, &viewer->pictureView(), &ImageView::setShowsNearMisses);
    nearMisses->setCheckable(true);
    nearMisses->setChecked(true);
    addObjectCommands(*menu);

    menu->addSeparator();
    for (const QDockWidget* panel : window_.findChildren<QDockWidget*>())
        menu->addAction(panel->toggleViewAction());
    menu->addSeparator();
    QAction* light = menu->addAction(tr("&Light theme"), this, [](bool on) {
        QSettings().setValue(lightThemeKey, on);
        applyChosenTheme();
    });
    light->setCheckable(true);
    light->setChecked(QSettings().value(lightThemeKey).toBool());
}

void Commands::addObjectCommands(QMenu& menu)
{
    ImageView* view = &to_.viewer.pictureView();
    menu.addSeparator();
    tools_->addSeparator();
    QAction* pick = menu.addAction(lineIcon("pick"), tr("&Pick object"), Qt::Key_P, view, &ImageView::setPicking);
    QAction* matches =
        menu.addAction(lineIcon("matches"), tr("Ma&tches"), Qt::Key_M, view, &ImageView::setShowsMatches);
    pick->setToolTip(tr("Drag a box round something, to find it in every frame (P)"));
    matches->setToolTip(tr("Show the reference beside the picture, with the keypoints that agree (M)"));
    for (QAction* toggle : {pick, matches}) {
        toggle->setCheckable(true);
        toggle->setIconVisibleInMenu(false);
        tools_->addAction(toggle);
    }
    connect(view, &ImageView::pickingChanged, pick, &QAction::setChecked);
    const auto enable = [=, this] {
        const SharedPreview& preview = to_.engine.preview();
        pick->setEnabled(preview && !preview->volume);
        matches->setEnabled(preview && !preview->sought.isNull());
    };
    connect(&to_.engine, &EngineBridge::previewChanged, this, enable);
    enable();
}

void Commands::addPlayMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("F&rames"));
    Playback* playback = &to_.playback;
    needingFrames(2, menu->addAction(tr("&Play or pause"), Qt::Key_Space, this,
                                     [=] { playback->setPlaying(!playback->isPlaying()); }));
    needingFrames(2, menu->addAction(tr("P&revious frame"), Qt::Key_Comma, this, [=] { playback->step(-1); }));
    needingFrames(2, menu->addAction(tr("&Next frame"), Qt::Key_Period, this, [=] { playback->step(1); }));
}

void Commands::addPipelineMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Pipeline"));
    menu->addMenu(to_.addStep);
    menu->addSeparator();
    const QString filter = tr("Pipelines (*.json)");
    menu->addAction(tr("&Load…"), this, [this, filter] {
        to_.workspace.open(QFileDialog::getOpenFileNames(&window_, tr("Load a pipeline"), {}, filter));
    });
    menu->addAction(tr("&Save…"), QKeySequence::Save, this, [this, filter] {
        QFileDialog dialog(&window_, tr("Save the pipeline"), "pipeline.json", filter);
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("json");
        if (dialog.exec() == QDialog::Accepted)
            to_.workspace.savePipeline(dialog.selectedFiles().front());
    });
}

void Commands::addDeviceMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Device"));
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (const DeviceInfo& device : to_.engine.devices()) {
            QAction* action = menu->addAction(labelOf(device).replace('&', "&&"), this,
                                              [this, index = device.index] { to_.engine.useDevice(index); });
            action->setCheckable(true);
            action->setChecked(to_.engine.currentDevice() && to_.engine.currentDevice()->index == device.index);
        }
        if (menu->isEmpty())
            menu->addAction(tr("None found"))->setEnabled(false);
    });

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    QLabel* label = makeLabel(tr("Device"), Role::Dim);
    label->setContentsMargins(0, 0, 6, 0);
    tools_->addWidget(gap);
    tools_->addWidget(label);
    tools_->addWidget(new DevicePicker(to_.engine));
}

void Commands::addHelpMenu()
{
    window_.menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Ocellus"), this, [this] {
        QMessageBox::about(&window_, tr("About Ocellus"),
                           tr("Ocellus %1\nA workbench for GPU image analysis.\n\nIts source is under the MIT licence.")
                               .arg(toQt(version())));
    });
}

void Commands::chooseFiles()
{
    to_.workspace.open(QFileDialog::getOpenFileNames(&window_, tr("Open pictures, videos or stacks")));
}

void Commands::chooseFolder()
{
    if (const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Open a folder of pictures"));
        !folder.isEmpty())
        to_.workspace.open({folder});
}

} // namespace ocellus
