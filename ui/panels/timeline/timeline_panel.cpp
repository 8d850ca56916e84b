#include "ui/panels/timeline/timeline_panel.h"

#include "engine/io/trace/trace_file.h"
#include "ui/model/qt_support.h"
#include "ui/panels/timeline/kernel_table.h"
#include "ui/panels/timeline/timeline_strip.h"
#include "ui/panels/timeline/timeline_text.h"
#include "ui/panels/timeline/timeline_view.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/widgets.h"

#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

namespace ocellus::panels {

namespace {

constexpr const char* foldedKey = "timeline/folded";

} // namespace

TimelinePanel::TimelinePanel(model::Workspace& workspace, controllers::DeviceController& devices)
    : widgets::Panel("timeline", tr("Timeline")), workspace_(workspace), devices_(devices), view_(new TimelineView),
      strip_(new TimelineStrip(*view_)), kernels_(new KernelTable), diagnosis_(new widgets::ElidedLabel),
      menu_(new QMenu(tr("&Timeline"), this))
{
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(view_);
    splitter->addWidget(kernels_);
    splitter->setStretchFactor(0, 1);
    kernels_->hide();
    setWidget(splitter);
    widgets::setRole(*diagnosis_, widgets::Role::Dim);
    diagnosis_->setContentsMargins(20, 0, 8, 0);
    setHeaderContent(diagnosis_);
    addToHeader(strip_);
    createActions();
    connect(strip_, &QAbstractButton::clicked, this, [this] { setFolded(false); });
    setFolded(QSettings().value(foldedKey, true).toBool());

    profileTimer_.setSingleShot(true);
    profileTimer_.setInterval(250);
    connect(&profileTimer_, &QTimer::timeout, this, &TimelinePanel::profile);
    const auto profileSoon = [this] {
        if (!profileTimer_.isActive() && isVisible())
            profileTimer_.start();
    };
    connect(view_, &TimelineView::profiledRangeChanged, this, profileSoon);
    connect(this, &QDockWidget::visibilityChanged, this, profileSoon);
    connect(&devices, &controllers::DeviceController::spansReceived, view_, &TimelineView::add);
    connect(&workspace, &model::Workspace::loaded, view_, [this] { view_->setLive(true); });
    connect(view_, &TimelineView::frameSelected, this, [this](io::FrameAddress address) {
        workspace_.selectSource(workspace_.rowOf(address.sourceId), address.frame);
        if (workspace_.rowOf(address.sourceId) >= 0)
            workspace_.showFrame(address.frame);
    });
}

void TimelinePanel::createActions()
{
    QAction* live = menu_->addAction(tr("&Live"), Qt::Key_L, view_, &TimelineView::setLive);
    QAction* all = menu_->addAction(tr("Show &all"), Qt::SHIFT | Qt::Key_L, this, [this] {
        if (!view_->store().isEmpty())
            view_->showRange(view_->store().fullRange());
    });
    QAction* table = menu_->addAction(tr("&Kernels"), Qt::Key_K, kernels_, &QWidget::setVisible);
    live->setCheckable(true);
    live->setChecked(true);
    table->setCheckable(true);
    connect(view_, &TimelineView::liveChanged, live, &QAction::setChecked);
    addToHeader(widgets::makeButton(table, Qt::ToolButtonTextOnly, tr("The count and the times of each kernel")));
    addToHeader(widgets::makeButton(all, Qt::ToolButtonTextOnly, tr("Zoom out to all that was recorded")));
    addToHeader(widgets::makeButton(live, Qt::ToolButtonTextOnly, tr("Follow the newest activity, or pause")));

    fold_ = menu_->addAction({}, Qt::SHIFT | Qt::Key_F9, this, [this] { setFolded(strip_->isHidden()); });
    addToHeader(widgets::makeButton(fold_, Qt::ToolButtonTextOnly, tr("Fold the timeline to a strip, or unfold it")));
    for (const QAction* action : {all, table})
        connect(action, &QAction::triggered, this, [this] { setFolded(false); });

    menu_->addSeparator();
    const QString filter = tr("Traces (*.json)");
    menu_->addAction(tr("&Open a trace…"), Qt::CTRL | Qt::Key_T, this, [this, filter] {
        if (const QString path = widgets::askForFile(this, tr("Open a trace"), filter); !path.isEmpty())
            openTrace(path);
    });
    menu_->addAction(tr("&Save the trace…"), Qt::CTRL | Qt::SHIFT | Qt::Key_T, this, [this, filter] {
        if (const QString path = widgets::askForSavePath(this, tr("Save the trace"), "trace.json", filter);
            !path.isEmpty())
            saveTrace(path);
    });
    menu_->addAction(tr("&Clear"), Qt::CTRL | Qt::Key_L, view_, &TimelineView::clear);
}

void TimelinePanel::setFolded(bool isFolded)
{
    QSettings().setValue(foldedKey, isFolded);
    fold_->setText(isFolded ? tr("Un&fold") : tr("&Fold"));
    strip_->setVisible(isFolded);
    const bool opens = !isFolded && widget()->maximumHeight() == 0;
    view_->setVisible(!isFolded);
    widget()->setMaximumHeight(isFolded ? 0 : QWIDGETSIZE_MAX);
    if (auto* window = qobject_cast<QMainWindow*>(parentWidget()); window && opens)
        window->resizeDocks({this}, {titleBarWidget()->height() + view_->sizeHint().height()}, Qt::Vertical);
}

void TimelinePanel::profile()
{
    if (std::exchange(isProfiling_, true)) {
        profileTimer_.start();
        return;
    }
    // Cap the work while live, or a long run's whole history would be analysed four times a second.
    constexpr std::size_t maxLiveSpans = 50'000;
    const io::TimeRange profiledRange = view_->profiledRange();
    worker_.post([this, profiledRange,
                  batches = view_->store().batchesIn(profiledRange, view_->isLive() ? maxLiveSpans : SIZE_MAX)] {
        model::postTo(this, [this, found = io::profileOf(batches, profiledRange)] {
            isProfiling_ = false;
            kernels_->setKernels(found.kernels);
            const bool isGpu =
                found.diagnosis && std::ranges::any_of(devices_.all(), [&](const opencl::DeviceInfo& device) {
                    return device.type == opencl::DeviceType::Gpu && device.label == found.diagnosis->device;
                });
            diagnosis_->setFullText(found.diagnosis ? describe(*found.diagnosis, isGpu ? tr("GPU") : tr("device"))
                                                    : QString());
        });
    });
}

void TimelinePanel::openTrace(const QString& path)
{
    worker_.post([this, path] {
        const auto trace = std::make_shared<SpanStore>(SIZE_MAX);
        for (const io::SharedSpanBatch& batch : io::loadTrace(path.toStdString()))
            trace->add(batch);
        model::postTo(this, [this, trace, path] {
            show();
            setFolded(false);
            view_->showTrace(trace);
            Q_EMIT workspace_.infoMessage(
                tr("The timeline shows %1. Live returns to the current recording.").arg(path));
        });
    });
}

void TimelinePanel::saveTrace(const QString& path)
{
    worker_.post([this, path, batches = view_->store().batchesIn(io::TimeRange::unbounded())] {
        if (batches.empty())
            throw Error(ErrorKind::Usage, "{}",
                        tr("The timeline is empty, so there is no trace to save.").toStdString());
        ocellus::io::saveTrace(batches, path.toStdString());
        model::postTo(this, [this, path] { Q_EMIT workspace_.infoMessage(tr("Saved %1.").arg(path)); });
    });
}

} // namespace ocellus::panels
