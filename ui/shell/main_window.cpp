#include "ui/shell/main_window.h"

#include "ui/panels/camera/camera_bar.h"
#include "ui/panels/devices/device_details.h"
#include "ui/panels/display/display_panel.h"
#include "ui/panels/lab/lab_panel.h"
#include "ui/panels/measure/measure_panel.h"
#include "ui/panels/pipeline/pipeline_panel.h"
#include "ui/panels/results/results_view.h"
#include "ui/panels/sources/sources_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/panels/viewer/viewer_panel.h"
#include "ui/shell/main_window_actions.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/tab_order.h"
#include "ui/widgets/icons.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QMenu>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

namespace ocellus::shell {
namespace {

constexpr const char* geometryKey = "window/geometry";
constexpr const char* panelsKey = "window/panels";

} // namespace

MainWindow::MainWindow(const std::string& deviceSpec)
    : controllers_(workspace_, deviceSpec), playback_(workspace_, controllers_.previews),
      documents_(workspace_, controllers_.kernels, *this)
{
    setWindowIcon(widgets::applicationIcon());
    setAcceptDrops(true);
    constexpr QSize frameMargin(0, 40);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - frameMargin).expandedTo({1280, 680}));

    auto* viewer =
        new panels::ViewerPanel(workspace_, controllers_.devices, controllers_.previews, controllers_.exports,
                                controllers_.kernels, controllers_.objectScan, playback_);
    auto* pipeline = new panels::PipelinePanel(workspace_, controllers_.previews, controllers_.kernels);
    auto* sources = new panels::SourcesPanel(workspace_, controllers_.batchCounter);
    auto* timeline = new panels::TimelinePanel(workspace_, controllers_.devices);
    pipeline_ = pipeline;
    sources_ = sources;
    timeline_ = timeline;
    auto* lab = new panels::LabPanel(workspace_, controllers_.devices, controllers_.kernels);
    inspector_ = makeInspector(lab);
    auto* camera =
        new panels::CameraBar(workspace_, controllers_.cameras, controllers_.previews.live(), *viewer->addNotice());
    viewer->addBar(camera);
    recoveryNotice_ = viewer->addNotice();
    setCentralWidget(viewer);
    resetLayout();
    setStatusBar(new StatusBar(controllers_, viewer->views()));
    new MainWindowActions(*this, {workspace_, controllers_, playback_, documents_, *viewer, pipeline->addStepAction(),
                                  sources->runAllAction(), camera->recordAction(), timeline->menu(), lab->menu(),
                                  makePanelMenu()});
    connect(&documents_, &DocumentController::traceOpened, timeline, &panels::TimelinePanel::openTrace);
    QCoreApplication::instance()->installEventFilter(this);
}

MainWindow::~MainWindow()
{
    // Delete the child widgets now: they refer to members, which are destroyed before Qt deletes children.
    workspace_.history().disconnect();
    workspace_.setRuler(std::nullopt);
    if (focusWidget())
        focusWidget()->clearFocus();
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

QDockWidget* MainWindow::makeInspector(QWidget* lab)
{
    tabs_ = new QTabBar;
    tabs_->setAccessibleName(tr("Results, measuring, display, devices and lab"));
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    auto* pages = new QStackedWidget;
    pages->setMinimumWidth(260);
    const auto addPage = [&](const QString& title, QWidget* page) {
        tabs_->addTab(title);
        pages->addWidget(page);
    };
    addPage(tr("Results"), new panels::ResultsView(workspace_, controllers_.previews));
    auto* measure = new panels::MeasurePanel(workspace_, controllers_);
    addPage(tr("Measure"), measure);
    addPage(tr("Display"), new panels::DisplayPanel(workspace_, controllers_.previews));
    addPage(tr("Devices"), new panels::DeviceDetails(controllers_.devices, controllers_.previews));
    addPage(tr("Lab"), lab);
    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(pages, &QStackedWidget::currentChanged, this,
            [=, this] { widenInspectorForLab(pages->currentWidget() == lab); });
    const auto showPage = [=, this](QWidget* page) {
        inspector_->show();
        tabs_->setCurrentIndex(pages->indexOf(page));
    };
    connect(&workspace_, &model::Workspace::kernelEditorRequested, this, [=] { showPage(lab); });
    connect(&workspace_, &model::Workspace::rulerChanged, measure, [=, this] {
        if (workspace_.ruler())
            showPage(measure);
    });
    connect(&workspace_, &model::Workspace::countingLineAdded, measure, [=] { showPage(measure); });
    connect(&workspace_, &model::Workspace::cameraChosen, measure, [=] { showPage(measure); });
    auto* panel = new widgets::Panel("inspector", tabs_->accessibleName(), tabs_);
    panel->setWidget(pages);
    return panel;
}

void MainWindow::widenInspectorForLab(bool isLab)
{
    const int wide = width() * 2 / 5;
    if (isLab && inspector_->width() < wide) {
        normalInspectorWidth_ = inspector_->width();
        resizeDocks({inspector_}, {wide}, Qt::Horizontal);
    } else if (const std::optional<int> before = std::exchange(normalInspectorWidth_, std::nullopt)) {
        resizeDocks({inspector_}, {*before}, Qt::Horizontal);
    }
}

QMenu* MainWindow::makePanelMenu()
{
    auto* menu = new QMenu(tr("&Window"), this);
    int digit = Qt::Key_1;
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        menu->addAction(tabs_->tabText(tab), Qt::ALT | static_cast<Qt::Key>(digit++), this, [this, tab] {
            inspector_->show();
            tabs_->setCurrentIndex(tab);
            tabs_->setFocus();
        });
    }
    menu->addSeparator();
    int key = Qt::Key_F6;
    for (const QDockWidget* panel : {pipeline_, sources_, inspector_, timeline_}) {
        panel->toggleViewAction()->setShortcut(key++);
        menu->addAction(panel->toggleViewAction());
    }
    menu->addAction(tr("&Only the image"), Qt::Key_F10, this, [this] {
        const bool shows = pipeline_->isHidden() && sources_->isHidden() && inspector_->isHidden();
        for (QDockWidget* panel : {pipeline_, sources_, inspector_})
            panel->setVisible(shows);
    });
    menu->addSeparator();
    menu->addAction(tr("&Reset the layout"), Qt::ALT | Qt::Key_0, this, &MainWindow::resetLayout);
    return menu;
}

void MainWindow::resetLayout()
{
    for (const auto& [panel, area] :
         {std::pair(pipeline_, Qt::LeftDockWidgetArea), std::pair(sources_, Qt::LeftDockWidgetArea),
          std::pair(inspector_, Qt::RightDockWidgetArea), std::pair(timeline_, Qt::BottomDockWidgetArea)}) {
        addDockWidget(area, panel);
        panel->show();
    }
    resizeDocks({pipeline_, inspector_}, {288, 312}, Qt::Horizontal);
    resizeDocks({timeline_}, {std::max(height() / 5, 156)}, Qt::Vertical);
    resizeDocks({pipeline_, sources_}, {height() * 3 / 5, height() / 6}, Qt::Vertical);
}

void MainWindow::resume()
{
    restoreGeometry(QSettings().value(geometryKey).toByteArray());
    restoreState(QSettings().value(panelsKey).toByteArray());
    documents_.offerRecovery(*recoveryNotice_);
}

// On X11 a text field would take Ctrl+E, which exports, to mean End.
bool MainWindow::eventFilter(QObject* /*watched*/, QEvent* event)
{
    return event->type() == QEvent::ShortcutOverride &&
           static_cast<QKeyEvent*>(event)->keyCombination() == (Qt::CTRL | Qt::Key_E);
}

bool MainWindow::focusNextPrevChild(bool next)
{
    updateTabOrder(std::array<QWidget*, 7>{findChild<QToolBar*>(), pipeline_, sources_, centralWidget(), inspector_,
                                           timeline_, statusBar()});
    return QMainWindow::focusNextPrevChild(next);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const auto agrees = [this](const QString& question) {
        return QMessageBox::question(this, tr("Quit Ocellus"), question) == QMessageBox::Yes;
    };
    const bool mayCancel =
        (!controllers_.exports.isExporting() || agrees(tr("An export is still running. Quit and cancel it?"))) &&
        (!controllers_.cameras.recorder() || agrees(tr("A camera is being recorded. Quit and end the recording?")));
    event->setAccepted(mayCancel && documents_.maybeSave());
    if (event->isAccepted())
        widenInspectorForLab(false);
    QSettings().setValue(geometryKey, saveGeometry());
    QSettings().setValue(panelsKey, saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Always copy, since after a move a file manager deletes the files. Ignore drags that start in this window.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(event->source() != this && DocumentController::canOpen(*event->mimeData()));
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    documents_.open(*event->mimeData());
}

} // namespace ocellus::shell
