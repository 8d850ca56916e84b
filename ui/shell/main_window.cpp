#include "ui/shell/main_window.h"

#include "ui/devices/device_details.h"
#include "ui/pipeline/pipeline_panel.h"
#include "ui/results/results_view.h"
#include "ui/shell/commands.h"
#include "ui/shell/status_bar.h"
#include "ui/sources/sources_panel.h"
#include "ui/style/icons.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/viewer/viewer_panel.h"

#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QTabBar>

namespace ocellus {
namespace {

QStringList filesIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const std::string& deviceSpec) : engine_(workspace_, deviceSpec), playback_(workspace_, engine_)
{
    setWindowTitle(tr("Ocellus"));
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    constexpr QSize roomForFrame(0, 40);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - roomForFrame).expandedTo({1280, 680}));

    auto* viewer = new ViewerPanel(workspace_, engine_, playback_);
    auto* pipeline = new PipelinePanel(workspace_, engine_);
    auto* sources = new SourcesPanel(workspace_);
    auto* timeline = new TimelinePanel(engine_);
    QDockWidget* inspector = makeInspector();
    setCentralWidget(viewer);
    addDockWidget(Qt::LeftDockWidgetArea, pipeline);
    addDockWidget(Qt::LeftDockWidgetArea, sources);
    addDockWidget(Qt::RightDockWidgetArea, inspector);
    addDockWidget(Qt::BottomDockWidgetArea, timeline);
    resizeDocks({pipeline, inspector}, {288, 330}, Qt::Horizontal);
    resizeDocks({pipeline, sources}, {height() - 370, 110}, Qt::Vertical);
    setStatusBar(new StatusBar(engine_, viewer->views()));
    new Commands(*this, {workspace_, engine_, playback_, *viewer, pipeline->addMenu()});
    viewer->view().setFocus();

    connect(&workspace_, &Workspace::currentSourceChanged, this, [this] {
        const Source* source = workspace_.currentSource();
        // Qt takes "[*]" in a title for the place of its mark for unsaved work.
        setWindowTitle(source ? tr("%1 – Ocellus").arg(QString(source->name).replace("[*]", "[*][*]")) : tr("Ocellus"));
    });
}

MainWindow::~MainWindow()
{
    // The panels refer to the members, and Qt would delete them only after those.
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

QDockWidget* MainWindow::makeInspector()
{
    auto* tabs = new QTabBar;
    tabs->setDrawBase(false);
    tabs->addTab(tr("Results"));
    tabs->addTab(tr("Devices"));
    auto* pages = new QStackedWidget;
    pages->setMinimumWidth(260);
    pages->addWidget(new ResultsView(workspace_, engine_));
    pages->addWidget(new DeviceDetails(engine_));
    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    auto* panel = new Panel(tr("Results and devices"), tabs);
    panel->setWidget(pages);
    return panel;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(
        !engine_.isExporting() ||
        QMessageBox::question(this, tr("Quit Ocellus"), tr("An export is still running. Quit and cancel it?")) ==
            QMessageBox::Yes);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never a move, on which a file manager would delete the files.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!filesIn(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    workspace_.open(filesIn(*event->mimeData()));
}

} // namespace ocellus
