#include "ui/shell/commands.h"

#include "engine/core/version.h"
#include "engine/document/command.h"
#include "engine/samples/samples.h"
#include "ui/devices/device_picker.h"
#include "ui/export/export_dialog.h"
#include "ui/export/picture_courier.h"
#include "ui/shell/documents.h"
#include "ui/shell/shortcut_list.h"
#include "ui/style/file_dialogs.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/viewer/viewer_panel.h"
#include "ui/workspace/qt_support.h"

#include <QClipboard>
#include <QGuiApplication>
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
    tools_->setObjectName("tools");
    tools_->setMovable(false);
    tools_->setIconSize({18, 18});
    tools_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools_->toggleViewAction()->setVisible(false);
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addPlayMenu();
    addPipelineMenu();
    window.menuBar()->addMenu(to_.timeline);
    addDeviceMenu();
    window.menuBar()->addMenu(to_.panels);
    addHelpMenu();
}

QAction* Commands::needingFrames(int frames, QAction* action)
{
    action->setEnabled(false);
    connect(&to_.workspace, &Workspace::currentSourceChanged, action,
            [=, this] { action->setEnabled(to_.workspace.frameCount() >= frames); });
    return action;
}

QAction* Commands::addToggle(QMenu& menu, const QString& label, QKeyCombination keys,
                             const std::function<void(bool)>& set)
{
    QAction* toggle = menu.addAction(label, keys, this, set);
    toggle->setCheckable(true);
    toggle->setIconVisibleInMenu(false);
    return toggle;
}

void Commands::addTool(QAction* action, const QString& help)
{
    explain(*action, help);
    tools_->addAction(action);
}

void Commands::addFileMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&File"));
    Documents* documents = &to_.documents;
    menu->addAction(tr("&New workspace"), Qt::CTRL | Qt::Key_N, documents, &Documents::startAfresh);
    addTool(
        menu->addAction(
            lineIcon("open"), tr("&Open…"), Qt::CTRL | Qt::Key_O, this,
            [=, this] { documents->open(askForFiles(&window_, tr("Open pictures, videos, stacks or a workspace"))); }),
        tr("Open pictures, videos, stacks or a workspace"));
    menu->addAction(tr("Open &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [=, this] {
        if (const QString folder = askForFolder(&window_, tr("Open a folder of pictures")); !folder.isEmpty())
            documents->open({folder});
    });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const QString& path : recentFiles()) {
            const QString shown = recent->fontMetrics().elidedText(path, Qt::ElideMiddle, 520).replace('&', "&&");
            recent->addAction(QString("&%1  %2").arg(QString::number(recent->actions().size() + 1), shown), this,
                              [=] { documents->open({path}); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* sampleMenu = menu->addMenu(tr("Open sa&mple"));
    for (const Sample& sample : samples()) {
        sampleMenu->addAction(tr("%1: %2").arg(translated(sample.title), translated(sample.summary)), this,
                              [this, &sample] { to_.workspace.openSample(sample); });
    }
    menu->addSeparator();
    addTool(menu->addAction(lineIcon("save"), tr("&Save"), Qt::CTRL | Qt::Key_S, documents, &Documents::save),
            tr("Save the sources, the pipeline and the view as a workspace"));
    menu->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, documents, &Documents::saveAs);
    addTool(
        needingFrames(1, menu->addAction(lineIcon("export"), tr("&Export…"), Qt::CTRL | Qt::Key_E, this,
                                         [this] { (new ExportDialog(to_.workspace, to_.engine, &window_))->open(); })),
        tr("Export pictures or numbers"));
    menu->addSeparator();
    menu->addAction(tr("&Close source"), Qt::CTRL | Qt::Key_W, this,
                    [this] { to_.workspace.removeSource(to_.workspace.currentRow()); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
}

void Commands::addEditMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Edit"));
    QAction* undo = to_.workspace.history().createUndoAction(this, tr("&Undo"));
    QAction* redo = to_.workspace.history().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setIcon(lineIcon("undo"));
    redo->setIcon(lineIcon("redo"));
    tools_->addSeparator();
    for (QAction* action : {undo, redo}) {
        menu->addAction(action);
        action->setPriority(QAction::LowPriority); // Only its icon shows in the tool bar.
        addTool(action);
    }

    menu->addSeparator();
    auto* courier = new PictureCourier(to_.workspace, to_.engine, window_);
    connect(&to_.viewer.pictureView(), &ImageView::dragOutAsked, courier, &PictureCourier::drag);
    needingFrames(
        1, menu->addAction(tr("&Copy the annotated picture"), Qt::CTRL | Qt::Key_C, courier, &PictureCourier::copy));
    needingFrames(1, menu->addAction(tr("Copy as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, this, [this] {
        const QString line = toQt(commandFor(to_.workspace.currentSource()->input(), to_.workspace.shownPipeline()));
        QGuiApplication::clipboard()->setText(line);
        Q_EMIT to_.workspace.advised(tr("Copied: %1").arg(line));
    }));
    menu->addAction(tr("&Paste a picture"), Qt::CTRL | Qt::Key_V, &to_.documents, &Documents::paste);
}

void Commands::addViewMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    const ViewerPanel* viewer = &to_.viewer;
    tools_->addSeparator();
    QAction* fit =
        menu->addAction(lineIcon("fit"), tr("&Fit"), Qt::CTRL | Qt::Key_0, this, [viewer] { viewer->view().fit(); });
    QAction* actual = menu->addAction(lineIcon("actual-size"), tr("&Actual size"), Qt::CTRL | Qt::Key_1, this,
                                      [viewer] { viewer->view().showActualSize(); });
    for (QAction* action : {fit, actual}) {
        action->setPriority(QAction::LowPriority);
        addTool(needingFrames(1, action));
    }
    QAction* zoomIn = menu->addAction(tr("Zoom &in"), this, [viewer] { viewer->view().zoomBy(std::numbers::sqrt2); });
    zoomIn->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), Qt::CTRL | Qt::Key_Minus, this,
                    [viewer] { viewer->view().zoomBy(1 / std::numbers::sqrt2); });

    addDisplayCommands(*menu);
    addObjectCommands(*menu);
    menu->addSeparator();
    addToggle(*menu, tr("&Light theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, [](bool on) {
        QSettings().setValue(lightThemeKey, on);
        applyChosenTheme();
    })->setChecked(QSettings().value(lightThemeKey).toBool());
}

void Commands::addDisplayCommands(QMenu& menu)
{
    Workspace* workspace = &to_.workspace;
    const ViewerPanel* viewer = &to_.viewer;
    const auto change = [workspace](const std::function<void(Appearance&)>& apply) {
        Appearance appearance = workspace->appearance();
        apply(appearance);
        workspace->setAppearance(appearance);
    };
    menu.addSeparator();
    tools_->addSeparator();
    QAction* findings = addToggle(menu, tr("Fi&ndings"), Qt::Key_F, [viewer](bool shows) {
        for (View* view : viewer->views())
            view->setShowsFindings(shows);
    });
    QAction* nearMisses = addToggle(menu, tr("Near &misses"), Qt::Key_N, [change](bool on) {
        change([on](Appearance& appearance) { appearance[Layer::NearMisses].isShown = on; });
    });
    addToggle(menu, tr("Pixel &grid"), Qt::Key_G, [viewer](bool on) {
        viewer->pictureView().setShowsGrid(on);
    })->setChecked(true);
    QAction* compare =
        addToggle(menu, tr("&Before/after"), Qt::Key_B, [workspace](bool on) { workspace->setCompares(on); });
    QAction* contrast = addToggle(menu, tr("Automatic &contrast"), Qt::Key_A, [change](bool on) {
        change([on](Appearance& appearance) { appearance.contrast = on ? Contrast::Stretched : Contrast::Natural; });
    });
    menu.addAction(tr("Next colour ma&p"), Qt::Key_C, this, [change] {
        change([](Appearance& appearance) {
            appearance.colours =
                static_cast<ColourMap>((static_cast<std::size_t>(appearance.colours) + 1) % colourMapNames.size());
        });
    });
    findings->setChecked(true);
    findings->setIcon(lineIcon("findings"));
    compare->setIcon(lineIcon("original"));
    addTool(needingFrames(1, findings), tr("Draw the findings over the picture"));
    addTool(needingFrames(1, compare), tr("Compare with the picture as it was before any step"));

    const auto follow = [=] {
        nearMisses->setChecked(workspace->appearance()[Layer::NearMisses].isShown);
        contrast->setChecked(workspace->appearance().contrast == Contrast::Stretched);
        compare->setChecked(workspace->outlook().compares);
    };
    connect(workspace, &Workspace::appearanceChanged, this, follow);
    connect(workspace, &Workspace::outlookChanged, this, follow);
    follow();
}

void Commands::addObjectCommands(QMenu& menu)
{
    ImageView* view = &to_.viewer.pictureView();
    menu.addSeparator();
    tools_->addSeparator();
    QAction* pick = addToggle(menu, tr("Pick ob&ject"), Qt::Key_P, [view](bool on) { view->setPicking(on); });
    QAction* matches = addToggle(menu, tr("Ma&tches"), Qt::Key_M, [view](bool on) { view->setShowsMatches(on); });
    pick->setIcon(lineIcon("pick"));
    matches->setIcon(lineIcon("matches"));
    addTool(pick, tr("Drag a box round something, to find it in every frame"));
    addTool(matches, tr("Show the reference beside the picture, with the keypoints that agree"));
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
    menu->addSeparator();
    Workspace* workspace = &to_.workspace;
    menu->addAction(tr("Pre&vious source"), Qt::CTRL | Qt::Key_PageUp, this,
                    [=] { workspace->selectSource(workspace->currentRow() - 1); });
    menu->addAction(tr("Next &source"), Qt::CTRL | Qt::Key_PageDown, this,
                    [=] { workspace->selectSource(workspace->currentRow() + 1); });
}

void Commands::addPipelineMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&Pipeline"));
    Workspace* workspace = &to_.workspace;
    menu->addAction(to_.addStep);
    menu->addAction(to_.runAll);
    menu->addSeparator();
    const auto showStep = [workspace](int way) {
        workspace->showStep(std::max(static_cast<int>(workspace->shownPipeline().size()) - 1 + way, 0));
    };
    menu->addAction(tr("Show the &previous step's output"), Qt::CTRL | Qt::Key_Up, this, [showStep] { showStep(-1); });
    menu->addAction(tr("Show the &next step's output"), Qt::CTRL | Qt::Key_Down, this, [showStep] { showStep(1); });
    menu->addSeparator();
    const QString filter = tr("Pipelines (*.json)");
    menu->addAction(tr("&Load a pipeline…"), Qt::CTRL | Qt::Key_P, this,
                    [this, filter] { to_.documents.open(askForFiles(&window_, tr("Load a pipeline"), filter)); });
    menu->addAction(tr("&Save the pipeline…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this, [this, filter] {
        if (const QString path = askWhereToSave(&window_, tr("Save the pipeline"), "pipeline.json", filter);
            !path.isEmpty())
            to_.workspace.savePipeline(path);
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
    QMenu* menu = window_.menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Keys and mouse"), Qt::Key_F1, this,
                    [this] { (new ShortcutList(*window_.menuBar()))->show(); });
    menu->addAction(tr("&About Ocellus"), this, [this] {
        QMessageBox::about(&window_, tr("About Ocellus"),
                           tr("Ocellus %1\nA workbench for GPU image analysis.\n\nIts source is under the MIT licence.")
                               .arg(toQt(version())));
    });
}

} // namespace ocellus
