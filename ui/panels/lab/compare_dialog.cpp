#include "ui/panels/lab/compare_dialog.h"

#include "engine/ops/user/kernel.h"
#include "engine/runtime/executor.h"
#include "ui/model/qt_support.h"
#include "ui/panels/lab/comparison_chart.h"
#include "ui/widgets/elided_combo_box.h"
#include "ui/widgets/file_dialogs.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace ocellus::panels {
namespace {

QString nameOfFile(const std::string& path)
{
    return QFileInfo(model::toQt(path)).fileName();
}

/// Runs the job and returns its output image for `frame`, or an empty image if it was cancelled.
Image computeImage(runtime::Job job, int frame, const opencl::DeviceInfo& device,
                   std::optional<std::size_t> memoryLimit)
{
    Image image;
    job.frames = ops::outputKindOf(job.pipeline) == ops::OutputKind::Frames ? FrameRange{frame, frame + 1}
                                                                            : FrameRange{0, job.source->frameCount()};
    job.wantsPixels = true;
    job.onFrame = [&](const FrameResult& result) {
        if (image.empty() || result.frame.index == frame)
            image = result.image.clone();
    };
    runtime::Executor executor(device);
    executor.limitMemory(memoryLimit);
    return executor.run(job) ? image : Image();
}

} // namespace

CompareDialog::CompareDialog(const model::Workspace& workspace, controllers::DeviceController& devices,
                             controllers::KernelManager& kernels, int stepIndex, QWidget* parent)
    : tasks::TaskDialog(parent), devices_(devices), kernels_(kernels), source_(workspace.currentSource()->frames),
      frame_(workspace.frame()), steps_(workspace.pipeline().begin(), workspace.pipeline().begin() + stepIndex + 1),
      device_(*devices.currentDevice()), defines_(new QLineEdit), groups_(new QLineEdit),
      baseline_(new widgets::ElidedComboBox), chart_(new ComparisonChart)
{
    Step& step = steps_.back();
    step.enabled = true;
    const controllers::KernelDocument& document = *kernels.documentOf(step);
    setWindowTitle(tr("Compare variants of %1").arg(nameOfFile(document.path())));
    resize(820, 520);
    defines_->setPlaceholderText("UNROLL=1,4,16; TILE=8,16");
    groups_->setPlaceholderText("8x8,16x16,64x1");
    if (const sandbox::KernelBuildReport* report = kernels.interfaceOf(step))
        defines_->setText(model::toQt(report->proposedSweeps));
    baseline_->addItem(tr("No other version"));
    if (document.hasDraft())
        baseline_->addItem(tr("The file as it is saved"), model::toQt(document.path()));
    baseline_->setCurrentIndex(baseline_->count() - 1);
    baseline_->addItem(tr("Another file…"));

    auto* form = new QFormLayout;
    for (const auto& [label, field] : {std::pair<QString, QWidget*>(tr("Defines"), defines_),
                                       {tr("Group sizes"), groups_},
                                       {tr("Baseline"), baseline_}}) {
        field->setAccessibleName(label);
        form->addRow(label, field);
    }
    auto* run = new QPushButton(tr("&Run"));
    run->setDefault(true);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(run);
    buttons->addWidget(stopButton());
    buttons->addStretch();
    form->addRow(QString(), buttons);
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(chart_->accessibleName());
    scroller->setWidgetResizable(true);
    scroller->setWidget(chart_);
    auto* layout = new QVBoxLayout;
    layout->addLayout(form);
    layout->addWidget(scroller, 1);
    setUpLayout(layout, {defines_, groups_, baseline_, run});
    connect(baseline_, &QComboBox::activated, this, &CompareDialog::chooseBaseline);
    connect(run, &QPushButton::clicked, this, &CompareDialog::compare);
}

void CompareDialog::chooseBaseline(int row)
{
    if (row + 1 < baseline_->count())
        return;
    const QString path =
        widgets::askForFile(this, tr("Another version of the kernel"), tr("Kernels (*.cl);;All files (*)"));
    if (!path.isEmpty())
        baseline_->insertItem(row, QFileInfo(path).fileName(), path);
    baseline_->setCurrentIndex(path.isEmpty() ? 0 : row);
}

std::vector<lab::VariantSpec> CompareDialog::variantsOf(const Step& step) const
{
    std::vector<lab::ParameterSweep> sweeps;
    for (const QString& part : defines_->text().split(';')) {
        if (!part.trimmed().isEmpty())
            sweeps.push_back(lab::ParameterSweep::parseDefine(part.toStdString()));
    }
    if (!groups_->text().trimmed().isEmpty())
        sweeps.push_back(lab::ParameterSweep::parseGroupSizes(groups_->text().toStdString()));

    // The other version is usually the older one, so it goes first, as the baseline.
    const std::string baseline = baseline_->currentData().toString().toStdString();
    std::vector<lab::VariantSpec> versions{
        {baseline.empty() && !sweeps.empty() ? "" : tr("In the editor").toStdString(), step.settings}};
    if (!baseline.empty()) {
        versions.insert(versions.begin(),
                        {(baseline == ops::kernelPathOf(step) ? tr("As saved") : nameOfFile(baseline)).toStdString(),
                         step.settings});
        versions.front().settings.set(ops::kernelFile, FileName{baseline});
    }
    return lab::expandSweeps(versions, sweeps);
}

void CompareDialog::compare()
{
    Pipeline steps;
    std::vector<lab::VariantSpec> variants;
    try {
        steps = kernels_.runnable(steps_);
        variants = variantsOf(steps.back());
    } catch (const Error& error) {
        showError(error.what());
        return;
    }
    steps.pop_back();
    chart_->setComparison({});
    start([this, variants, job = runtime::Job{.source = source_, .pipeline = steps}, frame = frame_, device = device_,
           memoryLimit = devices_.memoryLimit()](const std::stop_token& stop) mutable {
        job.stop = stop;
        const Image image = computeImage(job, frame, device, memoryLimit);
        const std::optional<lab::VariantComparison> comparison = lab::compareKernels(
            device, variants, image, [this](int done, int total) { setProgress(done, total); }, stop);
        if (!comparison)
            return tr("Stopped.");
        model::postTo(this, [this, comparison] { chart_->setComparison(*comparison); });
        return tr("%1 Medians of %2 rounds on %3.")
            .arg(model::toQt(comparison->conclusion()), QString::number(comparison->rounds), model::toQt(device.label));
    });
}

} // namespace ocellus::panels
