#include "ui/shell/status_bar.h"

#include "engine/base/eta_estimator.h"
#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/panels/viewer/abstract_view.h"
#include "ui/widgets/widgets.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace ocellus::shell {
namespace {

/// A caption and a progress bar, hidden while there is nothing to report.
class ProgressIndicator : public QWidget {
public:
    ProgressIndicator() : caption_(widgets::makeLabel()), bar_(new QProgressBar)
    {
        bar_->setTextVisible(false);
        bar_->setFixedWidth(120);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(0, 0, 8, 0);
        layout->addWidget(caption_);
        layout->addWidget(bar_);
    }

    void report(const QString& caption, int done, int total)
    {
        caption_->setText(caption);
        bar_->setRange(0, total);
        bar_->setValue(done);
        show();
    }

    void report(const QString& activity, const runtime::Progress& progress)
    {
        if (std::exchange(unit_, progress.unit) != progress.unit || progress.total == 0)
            eta_ = {};
        const std::array forms{StatusBar::tr("%1, frame %2 of %3"), StatusBar::tr("%1, slice %2 of %3"),
                               StatusBar::tr("%1, tile %2 of %3")};
        QString caption = activity;
        if (unit_ == runtime::Progress::Unit::Percent)
            caption = StatusBar::tr("%1, %2%").arg(activity).arg(progress.done);
        else if (progress.total > 1)
            caption = forms.at(static_cast<std::size_t>(unit_)).arg(activity).arg(progress.done).arg(progress.total);
        if (const std::optional<std::chrono::seconds> left = eta_.timeLeft(progress.done, progress.total))
            caption = StatusBar::tr("%1, %2 left").arg(caption, model::toQt(formatDuration(*left)));
        report(caption, progress.done, progress.total);
    }

private:
    runtime::Progress::Unit unit_ = runtime::Progress::Unit::Frames;
    EtaEstimator eta_;
    QLabel* caption_;
    QProgressBar* bar_;
};

} // namespace

StatusBar::StatusBar(controllers::Controllers& controllers, std::span<panels::AbstractView* const> views)
    : controllers_(controllers), rate_(widgets::makeLabel())
{
    setSizeGripEnabled(false);
    setMinimumHeight(28);
    QLabel* readout = widgets::makeLabel();
    QLabel* image = widgets::makeLabel();
    QLabel* zoom = widgets::makeLabel();
    QLabel* memory = widgets::makeLabel();
    readout->setObjectName("readout");

    addWidget(readout, 1);
    addCompileProgress();
    addPreviewProgress();
    addExportProgress();
    addBatchProgress();
    for (QLabel* label : {rate_, image, zoom, memory})
        addPermanentWidget(label);

    rateExpiry_.setSingleShot(true);
    connect(&rateExpiry_, &QTimer::timeout, rate_, &QLabel::clear);
    connect(&controllers.devices, &controllers::DeviceController::spansReceived, this,
            [this](const io::SharedSpanBatch& batch) {
                if (!batch->isCompilation())
                    countFrame();
            });
    for (const panels::AbstractView* view : views) {
        connect(view, &panels::AbstractView::readoutChanged, readout, &QLabel::setText);
        connect(view, &panels::AbstractView::zoomChanged, this,
                [zoom](double factor) { zoom->setText(tr("%1%").arg(100 * factor, 0, 'f', factor < 0.1 ? 1 : 0)); });
    }
    connect(&controllers.previews, &controllers::PreviewController::estimateChanged, this, [memory, &controllers] {
        if (!controllers.previews.estimate())
            return;
        memory->setText(controllers.previews.estimate()->total() == 0
                            ? QString()
                            : tr("needs %1 of %2")
                                  .arg(model::toQt(formatBytes(controllers.previews.estimate()->total())),
                                       model::toQt(formatBytes(controllers.devices.memoryCap()))));
        memory->setToolTip(tr("On the device, this %1.").arg(model::toQt(controllers.previews.estimate()->describe())));
        memory->show();
    });
    connect(&controllers.previews, &controllers::PreviewController::previewChanged, this, [=, &controllers] {
        for (QLabel* label : {image, zoom, memory})
            label->setVisible(controllers.previews.preview() != nullptr);
        if (!controllers.previews.preview())
            return;
        const std::optional<runtime::VolumeViewResult>& volume = controllers.previews.preview()->volume;
        const auto [shape, type] =
            volume ? volume->format.slice : controllers.previews.preview()->result.image.format();
        image->setText(
            tr("%1×%2%3 %4")
                .arg(shape.width)
                .arg(shape.height)
                .arg(volume ? QString("×%1").arg(volume->format.depth) : QString(), model::toQt(nameOf(type))));
    });
}

void StatusBar::addPreviewProgress()
{
    auto* indicator = new ProgressIndicator;
    QToolButton* cancel = widgets::makeIconButton("close", tr("Cancel the preview"));
    indicator->layout()->addWidget(cancel);
    connect(cancel, &QToolButton::clicked, &controllers_.previews, &controllers::PreviewController::cancel);
    addPermanentWidget(indicator);
    indicator->hide();
    connect(&controllers_.previews, &controllers::PreviewController::previewProgress, this,
            [indicator](const runtime::Progress& progress) {
                if (progress.total > 1)
                    indicator->report(tr("Working"), progress);
                else
                    indicator->hide();
            });
}

void StatusBar::addCompileProgress()
{
    auto* indicator = new ProgressIndicator;
    indicator->setObjectName("compiling");
    addPermanentWidget(indicator);
    indicator->hide();
    connect(&controllers_.devices, &controllers::DeviceController::compiling, this, [indicator](int done, int total) {
        indicator->report(tr("Compiling kernels, %1 of %2").arg(done + 1).arg(total), done, total);
        indicator->setVisible(done < total);
    });
}

void StatusBar::addExportProgress()
{
    auto* indicator = new ProgressIndicator;
    QToolButton* cancel = widgets::makeIconButton("close", tr("Cancel the export"));
    indicator->layout()->addWidget(cancel);
    addPermanentWidget(indicator);
    indicator->hide();
    connect(cancel, &QToolButton::clicked, &controllers_.exports, &controllers::ExportController::cancelExports);
    connect(&controllers_.exports, &controllers::ExportController::exportFinished, indicator, &QWidget::hide);
    connect(&controllers_.exports, &controllers::ExportController::exportProgress, this,
            [indicator](const runtime::Progress& progress) { indicator->report(tr("Exporting"), progress); });
}

void StatusBar::addBatchProgress()
{
    auto* indicator = new ProgressIndicator;
    addPermanentWidget(indicator);
    indicator->hide();
    connect(&controllers_.batchCounter, &controllers::BatchCounter::progressChanged, this,
            [indicator](int done, int total) {
                indicator->report(tr("Running all"), {runtime::Progress::Unit::Frames, done, total});
                indicator->setVisible(total > 0);
            });
}

void StatusBar::countFrame()
{
    constexpr std::chrono::seconds window(1);
    constexpr std::size_t minFrames = 3;
    const Clock::time_point now = Clock::now();
    frameTimes_.push_back(now);
    while (now - frameTimes_.front() > window)
        frameTimes_.pop_front();
    if (frameTimes_.size() < minFrames)
        return;
    const double rate = 1000 * static_cast<double>(frameTimes_.size() - 1) / inMilliseconds(now - frameTimes_.front());
    rate_->setText(tr("%1 frames/s").arg(rate, 0, 'f', 0));
    rateExpiry_.start(window);
}

} // namespace ocellus::shell
