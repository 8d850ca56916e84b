#include "ui/shell/status_bar.h"

#include "engine/core/countdown.h"
#include "engine/core/text.h"
#include "ui/style/widgets.h"
#include "ui/viewer/view.h"
#include "ui/workspace/qt_support.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace ocellus {
namespace {

/// A caption and a bar, hidden while there is nothing to report.
class Progress : public QWidget {
public:
    Progress() : caption_(makeLabel()), bar_(new QProgressBar)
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

    void report(const QString& activity, const Headway& headway)
    {
        if (std::exchange(unit_, headway.unit) != headway.unit || headway.total == 0)
            countdown_ = {};
        const std::array forms{StatusBar::tr("%1, frame %2 of %3"), StatusBar::tr("%1, slice %2 of %3"),
                               StatusBar::tr("%1, tile %2 of %3")};
        QString caption =
            headway.total > 1
                ? forms.at(static_cast<std::size_t>(unit_)).arg(activity).arg(headway.done).arg(headway.total)
                : activity;
        if (const std::optional<std::chrono::seconds> left = countdown_.timeLeft(headway.done, headway.total))
            caption = StatusBar::tr("%1, %2 left").arg(caption, toQt(describeWait(*left)));
        report(caption, headway.done, headway.total);
    }

private:
    Headway::Unit unit_ = Headway::Unit::Frames;
    Countdown countdown_;
    QLabel* caption_;
    QProgressBar* bar_;
};

} // namespace

StatusBar::StatusBar(EngineBridge& engine, std::span<View* const> views) : engine_(engine), rate_(makeLabel())
{
    setSizeGripEnabled(false);
    setMinimumHeight(28);
    QLabel* readout = makeLabel();
    QLabel* picture = makeLabel();
    QLabel* zoom = makeLabel();
    QLabel* memory = makeLabel();
    readout->setObjectName("readout");

    addWidget(readout, 1);
    showCompiling();
    showPreviewing();
    showExporting();
    showSurveying();
    for (QLabel* label : {rate_, picture, zoom, memory})
        addPermanentWidget(label);

    rateExpiry_.setSingleShot(true);
    connect(&rateExpiry_, &QTimer::timeout, rate_, &QLabel::clear);
    connect(&engine, &EngineBridge::spansArrived, this, [this](const SharedBatch& batch) {
        if (!batch->isCompilation())
            countFrame();
    });
    for (const View* view : views) {
        connect(view, &View::readoutChanged, readout, &QLabel::setText);
        connect(view, &View::zoomChanged, this,
                [zoom](double factor) { zoom->setText(tr("%1%").arg(100 * factor, 0, 'f', factor < 0.1 ? 1 : 0)); });
    }
    connect(&engine, &EngineBridge::estimated, this, [memory, &engine] {
        if (!engine.estimate())
            return;
        memory->setText(engine.estimate()->total() == 0 ? QString()
                                                        : tr("needs %1 of %2")
                                                              .arg(toQt(describeBytes(engine.estimate()->total())),
                                                                   toQt(describeBytes(engine.memoryCap()))));
        memory->setToolTip(tr("On the device, this %1.").arg(toQt(engine.estimate()->describe())));
        memory->show();
    });
    connect(&engine, &EngineBridge::previewChanged, this, [=, &engine] {
        for (QLabel* label : {picture, zoom, memory})
            label->setVisible(engine.preview() != nullptr);
        if (!engine.preview())
            return;
        const std::optional<Sight>& volume = engine.preview()->volume;
        const auto [shape, type] = volume ? volume->format.slice : engine.preview()->result.picture.format();
        picture->setText(tr("%1×%2%3 %4")
                             .arg(shape.width)
                             .arg(shape.height)
                             .arg(volume ? QString("×%1").arg(volume->format.depth) : QString(), toQt(nameOf(type))));
    });
}

void StatusBar::showPreviewing()
{
    auto* progress = new Progress;
    addPermanentWidget(progress);
    progress->hide();
    connect(&engine_, &EngineBridge::previewProgressed, this, [progress](const Headway& headway) {
        if (headway.total > 1)
            progress->report(tr("Working"), headway);
        else
            progress->hide();
    });
}

void StatusBar::showCompiling()
{
    auto* progress = new Progress;
    progress->setObjectName("compiling");
    addPermanentWidget(progress);
    progress->hide();
    connect(&engine_, &EngineBridge::compiling, this, [progress](int done, int total) {
        progress->report(tr("Compiling kernels, %1 of %2").arg(done + 1).arg(total), done, total);
        progress->setVisible(done < total);
    });
}

void StatusBar::showExporting()
{
    auto* progress = new Progress;
    QToolButton* cancel = makeIconButton("close", tr("Cancel the export"));
    progress->layout()->addWidget(cancel);
    addPermanentWidget(progress);
    progress->hide();
    connect(cancel, &QToolButton::clicked, &engine_, &EngineBridge::cancelExports);
    connect(&engine_, &EngineBridge::exportEnded, progress, &QWidget::hide);
    connect(&engine_, &EngineBridge::exportProgressed, this,
            [progress](const Headway& headway) { progress->report(tr("Exporting"), headway); });
}

void StatusBar::showSurveying()
{
    auto* progress = new Progress;
    addPermanentWidget(progress);
    progress->hide();
    connect(&engine_.survey(), &Survey::progressed, this, [progress](int done, int total) {
        progress->report(tr("Running all"), {Headway::Unit::Frames, done, total});
        progress->setVisible(total > 0);
    });
}

void StatusBar::countFrame()
{
    constexpr std::chrono::seconds window(1);
    constexpr std::size_t leastFrames = 3;
    const Clock::time_point now = Clock::now();
    frameTimes_.push_back(now);
    while (now - frameTimes_.front() > window)
        frameTimes_.pop_front();
    if (frameTimes_.size() < leastFrames)
        return;
    const double rate = 1000 * static_cast<double>(frameTimes_.size() - 1) / inMilliseconds(now - frameTimes_.front());
    rate_->setText(tr("%1 frames/s").arg(rate, 0, 'f', 0));
    rateExpiry_.start(window);
}

} // namespace ocellus
