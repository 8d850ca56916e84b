#include "ui/shell/status_bar.h"

#include "engine/core/text.h"
#include "ui/style/widgets.h"
#include "ui/viewer/image_view.h"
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

private:
    QLabel* caption_;
    QProgressBar* bar_;
};

} // namespace

StatusBar::StatusBar(EngineBridge& engine, const ImageView& view) : engine_(engine), rate_(makeLabel())
{
    setSizeGripEnabled(false);
    setMinimumHeight(28);
    QLabel* readout = makeLabel();
    QLabel* picture = makeLabel();
    QLabel* zoom = makeLabel();
    QLabel* memory = makeLabel();
    readout->setObjectName("readout");
    memory->setToolTip(tr("Device memory that Ocellus holds"));
    addWidget(readout, 1);
    showCompiling();
    showExporting();
    for (QLabel* label : {rate_, picture, zoom, memory})
        addPermanentWidget(label);

    rateExpiry_.setSingleShot(true);
    connect(&rateExpiry_, &QTimer::timeout, rate_, &QLabel::clear);
    connect(&engine, &EngineBridge::spansArrived, this, &StatusBar::countFrame);
    connect(&view, &ImageView::readoutChanged, readout, &QLabel::setText);
    connect(&view, &ImageView::zoomChanged, this,
            [zoom](double factor) { zoom->setText(tr("%1%").arg(100 * factor, 0, 'f', factor < 0.1 ? 1 : 0)); });
    connect(&engine, &EngineBridge::previewChanged, this, [=, &engine] {
        for (QLabel* label : {picture, zoom, memory})
            label->setVisible(engine.preview() != nullptr);
        if (!engine.preview())
            return;
        const Image& image = engine.preview()->picture;
        picture->setText(
            QString("%1×%2 %3").arg(image.shape().width).arg(image.shape().height).arg(toQt(nameOf(image.type()))));
        memory->setText(
            tr("%1 of %2")
                .arg(toQt(describeBytes(engine.heldBytes())), toQt(describeBytes(engine.currentDevice()->memory))));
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
    connect(&engine_, &EngineBridge::exportProgressed, this, [progress](int done, int total) {
        progress->report(total > 1 ? tr("Exporting, %1 of %2").arg(done).arg(total) : tr("Exporting"), done, total);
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
