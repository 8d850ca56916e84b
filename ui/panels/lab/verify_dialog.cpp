#include "ui/panels/lab/verify_dialog.h"

#include "engine/batch/measurement_setup.h"
#include "engine/runtime/executor.h"
#include "ui/model/qt_support.h"
#include "ui/render/display.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>

namespace ocellus::panels {

/// Shows the error at each pixel, from black for none to bright for the largest, and circles the largest.
class VerifyDialog::DifferenceView : public QWidget {
public:
    void setVerdict(const verify::StepVerdict* verdict)
    {
        image_ = {};
        if (verdict && !verdict->difference.empty()) {
            const double max = std::isfinite(verdict->error) && verdict->error > 0 ? verdict->error : 1;
            image_ = ocellus::render::render(verdict->difference, {{0, static_cast<float>(max)}});
            worst_ = verdict->error > 0
                         ? std::optional(QPointF(verdict->worstPixel.x + 0.5, verdict->worstPixel.y + 0.5))
                         : std::nullopt;
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), widgets::colours().canvas);
        if (image_.isNull())
            return;
        QRectF target({}, QSizeF(image_.size()).scaled(size(), Qt::KeepAspectRatio));
        target.moveCenter(QRectF(rect()).center());
        const double scale = target.width() / image_.width();
        // Downscale by averaging, so that a thin line of wrong pixels stays visible.
        painter.drawImage(target, scale < 1 ? image_.scaled(target.size().toSize() * devicePixelRatio(),
                                                            Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                            : image_);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(widgets::colours().accent, 2));
        if (worst_)
            painter.drawEllipse(target.topLeft() + *worst_ * scale, 10, 10);
    }

private:
    QImage image_;
    std::optional<QPointF> worst_;
};

VerifyDialog::VerifyDialog(model::Workspace& workspace, controllers::DeviceController& devices,
                           controllers::KernelManager& kernels, QWidget* parent)
    : tasks::TaskDialog(parent), steps_(new QListWidget), view_(new DifferenceView)
{
    const opencl::DeviceInfo device = *devices.currentDevice();
    setWindowTitle(tr("Verify on %1").arg(model::toQt(device.label)));
    resize(900, 520);
    steps_->setAccessibleName(tr("Verification results"));
    steps_->setWordWrap(true);
    steps_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    steps_->setSpacing(2);
    auto* save = new QPushButton(tr("Save the &difference…"));
    save->setEnabled(false);
    save->setAutoDefault(false);
    auto* columns = new QHBoxLayout;
    columns->addWidget(steps_, 2);
    columns->addWidget(view_, 3);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(stopButton());
    buttons->addStretch();
    buttons->addWidget(save);
    auto* layout = new QVBoxLayout;
    layout->addLayout(columns, 1);
    layout->addLayout(buttons);
    setUpLayout(layout, {});
    connect(save, &QPushButton::clicked, this, &VerifyDialog::saveDifference);
    connect(steps_, &QListWidget::currentRowChanged, this, [this, save](int row) {
        view_->setVerdict(row < 0 ? nullptr : &verdicts_.at(row));
        save->setEnabled(row >= 0 && !verdicts_.at(row).difference.empty());
    });

    const int frame = workspace.frame();
    verify::VerifyRequest request{workspace.currentSource()->frames, {frame, frame + 1}, {}, devices.all()};
    request.overrides = batch::inputOverridesOf(workspace.pipeline(), workspace.measurementSettings());
    try {
        request.pipeline = kernels.runnable(workspace.pipeline());
    } catch (const Error& error) {
        showError(error.what());
        return;
    }
    if (ops::outputKindOf(request.pipeline) != ops::OutputKind::Frames)
        request.frames = {0, workspace.frameCount()};
    start([this, request, device, memoryLimit = devices.memoryLimit()](const std::stop_token& stop) mutable {
        setStatus(tr("Running each step on the device, and as plain CPU code…"));
        request.stop = stop;
        runtime::Executor executor(device);
        executor.limitMemory(memoryLimit);
        const std::optional<std::vector<verify::StepVerdict>> verdicts = verify::verify(executor, request);
        if (!verdicts)
            return tr("Stopped.");
        model::postTo(this, [this, verdicts] { showVerdicts(*verdicts); });
        const auto count = [&](verify::StepVerdict::Outcome outcome) {
            return std::ranges::count(*verdicts, outcome, &verify::StepVerdict::outcome);
        };
        using enum verify::StepVerdict::Outcome;
        return tr("Steps that agree: %1. That differ: %2. Unchecked: %3. The image shows the size of each error, and "
                  "circles the largest.")
            .arg(count(Agrees))
            .arg(count(Differs))
            .arg(count(Unchecked));
    });
}

void VerifyDialog::showVerdicts(const std::vector<verify::StepVerdict>& verdicts)
{
    verdicts_ = verdicts;
    for (const verify::StepVerdict& verdict : verdicts_) {
        const std::array textColours{widgets::colours().dim, widgets::colours().text, widgets::colours().problem};
        (new QListWidgetItem(model::toQt(verdict.describe()), steps_))
            ->setForeground(textColours.at(static_cast<std::size_t>(verdict.outcome)));
    }
    if (const verify::StepVerdict* worst = verify::worstImageVerdict(verdicts_))
        steps_->setCurrentRow(static_cast<int>(worst - verdicts_.data()));
}

void VerifyDialog::saveDifference()
{
    const QString path = widgets::askForSavePath(this, tr("Save the difference"), "difference.tif",
                                                 tr("Images of floats (*.tif *.npy)"));
    if (path.isEmpty())
        return;
    start([path, verdict = verdicts_.at(steps_->currentRow())](const std::stop_token& /*stop*/) {
        verdict.saveDifference(path.toStdString());
        return tr("Saved %1.").arg(path);
    });
}

} // namespace ocellus::panels
