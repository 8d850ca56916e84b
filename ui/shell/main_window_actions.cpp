#include "ui/shell/main_window_actions.h"

#include "engine/base/version.h"
#include "engine/diagnostics/samples/samples.h"
#include "engine/document/command.h"
#include "engine/document/python_script.h"
#include "ui/model/qt_support.h"
#include "ui/model/sample_steps.h"
#include "ui/panels/camera/camera_dialog.h"
#include "ui/panels/devices/bench_dialog.h"
#include "ui/panels/devices/device_picker.h"
#include "ui/panels/export/cluster_dialog.h"
#include "ui/panels/export/export_dialog.h"
#include "ui/panels/export/image_sharer.h"
#include "ui/panels/viewer/viewer_panel.h"
#include "ui/shell/document_controller.h"
#include "ui/shell/shortcuts_dialog.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/tool_bar.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>

namespace ocellus::shell {
namespace {

/// `codeFor` is document::commandFor or document::pythonFor.
void copyAsCode(decltype(&document::commandFor) codeFor, model::Workspace& workspace,
                const controllers::KernelManager& kernels)
{
    // The code names its kernels itself, so it runs them without asking for approval.
    try {
        kernels.checkMayRun(workspace.shownPipeline());
    } catch (const Error& error) {
        Q_EMIT workspace.errorOccurred(MainWindowActions::tr("The command was not copied. %1").arg(error.what()));
        return;
    }
    const analysis::MeasurementSettings& measurementSettings = workspace.measurementSettings();
    const QString line =
        model::toQt(codeFor(workspace.currentSource()->input(), workspace.shownPipeline(), measurementSettings));
    QGuiApplication::clipboard()->setText(line);
    const QString message =
        measurementSettings.corrections.empty() &&
                document::commandHasCalibrations(std::array{workspace.currentSource()->input()}, measurementSettings)
            ? MainWindowActions::tr("Copied: %1")
            : MainWindowActions::tr(
                  "Copied without the manual corrections and rulers, which need a saved workspace: %1");
    Q_EMIT workspace.infoMessage(message.arg(line.simplified()));
}

} // namespace

MainWindowActions::MainWindowActions(QMainWindow& window, const Targets& targets)
    : QObject(&window), window_(window), targets_(targets), toolBar_(new widgets::ToolBar(tr("Tools"), &window))
{
    window.addToolBar(toolBar_);
    toolBar_->setObjectName("tools");
    toolBar_->setMovable(false);
    toolBar_->setIconSize({18, 18});
    toolBar_->toggleViewAction()->setVisible(false);
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addPlayMenu();
    addPipelineMenu();
    window.menuBar()->addMenu(targets_.viewer.toolMenu());
    window.menuBar()->addMenu(targets_.timeline);
    window.menuBar()->addMenu(targets_.lab);
    addDeviceMenu();
    window.menuBar()->addMenu(targets_.panels);
    addHelpMenu();
}

QAction* MainWindowActions::requireFrames(int frames, QAction* action)
{
    action->setEnabled(false);
    connect(&targets_.workspace, &model::Workspace::currentSourceChanged, action,
            [=, this] { action->setEnabled(targets_.workspace.frameCount() >= frames); });
    return action;
}

QAction* MainWindowActions::addOutputAction(QMenu& menu, const QString& label, QKeyCombination keys,
                                            const std::function<void()>& run)
{
    return menu.addAction(label, keys, this, [run] {
        const QPointer field = QApplication::focusWidget();
        if (field)
            field->clearFocus();
        if (field) // Applying the text may have deleted it.
            field->setFocus();
        run();
    });
}

QAction* MainWindowActions::addToggle(QMenu& menu, const QString& label, QKeyCombination keys,
                                      const std::function<void(bool)>& set)
{
    QAction* toggle = menu.addAction(label, keys, this, set);
    toggle->setCheckable(true);
    toggle->setIconVisibleInMenu(false);
    return toggle;
}

void MainWindowActions::addTool(QAction* action, const QString& help)
{
    widgets::setActionToolTip(*action, help);
    toolBar_->addAction(action);
}

void MainWindowActions::addFileMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&File"));
    DocumentController* documents = &targets_.documents;
    menu->addAction(tr("&New workspace"), Qt::CTRL | Qt::Key_N, documents, &DocumentController::newWorkspace);
    addTool(menu->addAction(widgets::lineIcon("open"), tr("&Open…"), Qt::CTRL | Qt::Key_O, this,
                            [=, this] {
                                documents->open(
                                    widgets::askForFiles(&window_, tr("Open images, videos, stacks or a workspace")));
                            }),
            tr("Open images, videos, stacks or a workspace"));
    menu->addAction(tr("Open &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [=, this] {
        if (const QString folder = widgets::askForFolder(&window_, tr("Open a folder of images")); !folder.isEmpty())
            documents->open({folder});
    });
    menu->addAction(tr("Open camera…"), Qt::CTRL | Qt::ALT | Qt::Key_O, this,
                    [this] { (new panels::CameraDialog(targets_.workspace, &window_))->open(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const QString& path : model::recentFiles()) {
            const QString shown = recent->fontMetrics().elidedText(path, Qt::ElideMiddle, 520).replace('&', "&&");
            recent->addAction(QString("&%1  %2").arg(QString::number(recent->actions().size() + 1), shown), this,
                              [=] { documents->open({path}); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* sampleMenu = menu->addMenu(tr("Open sa&mple"));
    for (const samples::Sample& sample : samples::samples()) {
        sampleMenu->addAction(tr("%1: %2").arg(model::translated(sample.title), model::translated(sample.summary)),
                              this, [this, &sample] { targets_.workspace.openSample(sample); });
    }
    menu->addSeparator();
    QAction* save = addOutputAction(*menu, tr("&Save"), Qt::CTRL | Qt::Key_S, [=] { documents->save(); });
    save->setIcon(widgets::lineIcon("save"));
    addTool(save, tr("Save the sources, the pipeline and the view as a workspace"));
    addOutputAction(*menu, tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [=] { documents->saveAs(); });
    QAction* exporting = addOutputAction(*menu, tr("&Export…"), Qt::CTRL | Qt::Key_E, [this] { openExportDialog(); });
    exporting->setIcon(widgets::lineIcon("export"));
    addTool(requireFrames(1, exporting), tr("Export images or tables"));
    requireFrames(1, addOutputAction(*menu, tr("Export a Slurm &job…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] {
                      (new panels::ClusterDialog(targets_.workspace, targets_.controllers.kernels, &window_))->open();
                  }));
    menu->addSeparator();
    menu->addAction(tr("&Close source"), Qt::CTRL | Qt::Key_W, this,
                    [this] { targets_.workspace.removeSource(targets_.workspace.currentRow()); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
}

void MainWindowActions::openExportDialog()
{
    controllers::Controllers& controllers = targets_.controllers;
    if (targets_.workspace.currentSource()->isCamera()) {
        Q_EMIT targets_.workspace.infoMessage(tr("To export a camera's frames or measurements, record it, and open the "
                                                 "recording. Edit → Copy as command measures it straight to a file."));
        return;
    }
    (new panels::ExportDialog(targets_.workspace, controllers.previews, controllers.exports, controllers.objectScan,
                              &window_))
        ->open();
}

void MainWindowActions::addEditMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Edit"));
    QAction* undo = targets_.workspace.history().createUndoAction(this, tr("&Undo"));
    QAction* redo = targets_.workspace.history().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setIcon(widgets::lineIcon("undo"));
    redo->setIcon(widgets::lineIcon("redo"));
    toolBar_->addSeparator();
    for (QAction* action : {undo, redo}) {
        menu->addAction(action);
        action->setPriority(QAction::LowPriority); // Only its icon shows in the tool bar.
        addTool(action);
    }

    menu->addSeparator();
    auto* sharer = new panels::ImageSharer(targets_.workspace, targets_.controllers.previews, window_);
    connect(&targets_.viewer.imageView(), &panels::ImageView::dragOutRequested, sharer, &panels::ImageSharer::drag);
    requireFrames(
        1, menu->addAction(tr("&Copy the annotated image"), Qt::CTRL | Qt::Key_C, sharer, &panels::ImageSharer::copy));
    requireFrames(1, addOutputAction(*menu, tr("Copy as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
                      copyAsCode(document::commandFor, targets_.workspace, targets_.controllers.kernels);
                  }));
    requireFrames(1, addOutputAction(*menu, tr("Copy as P&ython"), Qt::CTRL | Qt::SHIFT | Qt::Key_Y, [this] {
                      copyAsCode(document::pythonFor, targets_.workspace, targets_.controllers.kernels);
                  }));
    menu->addAction(tr("&Paste an image"), Qt::CTRL | Qt::Key_V, &targets_.documents, &DocumentController::paste);
}

void MainWindowActions::addPlayMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("F&rames"));
    controllers::Playback* playback = &targets_.playback;
    QAction* play = menu->addAction(tr("&Play or pause"), Qt::Key_Space, this, [this, playback] {
        if (targets_.workspace.currentSource()->isCamera())
            targets_.controllers.cameras.toggle();
        else
            playback->setPlaying(!playback->isPlaying());
    });
    play->setEnabled(false);
    connect(&targets_.workspace, &model::Workspace::currentSourceChanged, play, [this, play] {
        const model::Source* source = targets_.workspace.currentSource();
        play->setEnabled(targets_.workspace.frameCount() > 1 || (source && source->isCamera()));
    });
    requireFrames(2, menu->addAction(tr("P&revious frame"), Qt::Key_Comma, this, [=] { playback->step(-1); }));
    requireFrames(2, menu->addAction(tr("&Next frame"), Qt::Key_Period, this, [=] { playback->step(1); }));
    menu->addAction(targets_.record);
    menu->addSeparator();
    model::Workspace* workspace = &targets_.workspace;
    menu->addAction(tr("Pre&vious source"), Qt::CTRL | Qt::Key_PageUp, this,
                    [=] { workspace->selectSource(workspace->currentRow() - 1); });
    menu->addAction(tr("Next &source"), Qt::CTRL | Qt::Key_PageDown, this,
                    [=] { workspace->selectSource(workspace->currentRow() + 1); });
}

void MainWindowActions::addPipelineMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Pipeline"));
    model::Workspace* workspace = &targets_.workspace;
    menu->addAction(targets_.addStep);
    menu->addAction(targets_.runAll);
    QMenu* presets = menu->addMenu(tr("P&resets"));
    for (const samples::Sample& sample : samples::samples())
        presets->addAction(model::translated(sample.summary), this,
                           [workspace, &sample] { workspace->setPipeline(model::presetPipeline(sample)); });
    menu->addSeparator();
    const auto showStep = [workspace](int direction) {
        workspace->showStep(std::max(static_cast<int>(workspace->shownPipeline().size()) - 1 + direction, 0));
    };
    menu->addAction(tr("Show the &previous step's output"), Qt::CTRL | Qt::Key_Up, this, [showStep] { showStep(-1); });
    menu->addAction(tr("Show the &next step's output"), Qt::CTRL | Qt::Key_Down, this, [showStep] { showStep(1); });
    menu->addSeparator();
    const QString filter = tr("Pipelines (*.json)");
    menu->addAction(tr("&Load a pipeline…"), Qt::CTRL | Qt::Key_P, this, [this, filter] {
        targets_.documents.open(widgets::askForFiles(&window_, tr("Load a pipeline"), filter));
    });
    addOutputAction(*menu, tr("&Save the pipeline…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, [this, filter] {
        if (const QString path = widgets::askForSavePath(&window_, tr("Save the pipeline"), "pipeline.json", filter);
            !path.isEmpty())
            targets_.workspace.savePipeline(path);
    });
}

void MainWindowActions::addDeviceMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Device"));
    auto* bench = new QAction(tr("&Benchmark and tune…"), this);
    bench->setShortcut(Qt::CTRL | Qt::Key_B);
    menu->addAction(bench);
    connect(bench, &QAction::triggered, this, [this] {
        if (!targets_.controllers.devices.currentDevice()) {
            Q_EMIT targets_.workspace.errorOccurred(tr("Choose a device first."));
            return;
        }
        auto* dialog = new panels::BenchDialog(*targets_.controllers.devices.currentDevice(), &window_);
        connect(dialog, &panels::BenchDialog::tuned, &targets_.controllers.devices,
                &controllers::DeviceController::reopenDevice);
        dialog->open();
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, bench] {
        menu->clear();
        for (const opencl::DeviceInfo& device : targets_.controllers.devices.all()) {
            QAction* action =
                menu->addAction(panels::labelOf(device).replace('&', "&&"), this,
                                [this, index = device.index] { targets_.controllers.devices.useDevice(index); });
            action->setCheckable(true);
            action->setChecked(std::ranges::count(targets_.controllers.devices.devicesInUse(), device.index,
                                                  &opencl::DeviceInfo::index) > 0);
        }
        if (targets_.controllers.devices.all().size() > 1)
            menu->addAction(tr("&All devices together"), &targets_.controllers.devices,
                            &controllers::DeviceController::useAllDevices);
        if (menu->isEmpty())
            menu->addAction(tr("None found"))->setEnabled(false);
        menu->addSeparator();
        menu->addAction(bench);
    });

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    QLabel* label = widgets::makeLabel(tr("Device"), widgets::Role::Dim);
    label->setContentsMargins(0, 0, 6, 0);
    toolBar_->addWidget(gap);
    toolBar_->addWidget(label);
    toolBar_->addWidget(new panels::DevicePicker(targets_.controllers.devices));
}

void MainWindowActions::addHelpMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Keyboard and mouse shortcuts"), Qt::Key_F1, this,
                    [this] { (new ShortcutsDialog(*window_.menuBar()))->show(); });
    menu->addAction(tr("&About Ocellus"), this, [this] {
        QMessageBox::about(&window_, tr("About Ocellus"),
                           tr("Ocellus %1\nA workbench for GPU image analysis.\n\nIts source is under the MIT licence.")
                               .arg(model::toQt(version())));
    });
}

} // namespace ocellus::shell
