#include "ui/lab/compare_dialog.h"

#include "engine/ops/user/kernel.h"
#include "engine/run/executor.h"
#include "ui/lab/comparison_chart.h"
#include "ui/style/elided_combo_box.h"
#include "ui/style/file_dialogs.h"
#include "ui/workspace/qt_support.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace ocellus {
namespace {

QString nameOfFile(const std::string& path)
{
    return QFileInfo(toQt(path)).fileName();
}

/// Empty if it was stopped.
Image pictureOf(Job job, int frame, const DeviceInfo& device, std::optional<std::size_t> memoryLimit)
{
    Image picture;
    job.frames =
        yieldOf(job.pipeline) == Yield::Frames ? FrameRange{frame, frame + 1} : FrameRange{0, job.source->frameCount()};
    job.wantsPixels = true;
    job.onFrame = [&](const FrameResult& result) {
        if (picture.empty() || result.frame.index == frame)
            picture = result.picture.clone();
    };
    Executor executor(device);
    executor.limitMemory(memoryLimit);
    return executor.run(job) ? picture : Image();
}

} // namespace

CompareDialog::CompareDialog(const Workspace& workspace, EngineBridge& engine, int place, QWidget* parent)
    : TaskDialog(parent), engine_(engine), source_(workspace.currentSource()->frames), frame_(workspace.frame()),
      steps_(workspace.pipeline().begin(), workspace.pipeline().begin() + place + 1), device_(*engine.currentDevice()),
      defines_(new QLineEdit), groups_(new QLineEdit), rival_(new ElidedComboBox), chart_(new ComparisonChart)
{
    Step& step = steps_.back();
    step.enabled = true;
    const KernelSheet& sheet = *engine.kernels().sheetOf(step);
    setWindowTitle(tr("Compare variants of %1").arg(nameOfFile(sheet.path())));
    resize(820, 520);
    defines_->setPlaceholderText("UNROLL=1,4,16; TILE=8,16");
    groups_->setPlaceholderText("8x8,16x16,64x1");
    if (const KernelReport* report = engine.kernels().interfaceOf(step))
        defines_->setText(toQt(report->proposedSweeps));
    rival_->addItem(tr("No other version"));
    if (sheet.hasDraft())
        rival_->addItem(tr("The file as it is saved"), toQt(sheet.path()));
    rival_->setCurrentIndex(rival_->count() - 1);
    rival_->addItem(tr("Another file…"));

    auto* form = new QFormLayout;
    for (const auto& [label, field] : {std::pair<QString, QWidget*>(tr("Defines"), defines_),
                                       {tr("Group sizes"), groups_},
                                       {tr("Against"), rival_}}) {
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
    layOut(layout, {defines_, groups_, rival_, run});
    connect(rival_, &QComboBox::activated, this, &CompareDialog::chooseRival);
    connect(run, &QPushButton::clicked, this, &CompareDialog::compare);
}

void CompareDialog::chooseRival(int row)
{
    if (row + 1 < rival_->count())
        return;
    const QString path = askForFile(this, tr("Another version of the kernel"), tr("Kernels (*.cl);;All files (*)"));
    if (!path.isEmpty())
        rival_->insertItem(row, QFileInfo(path).fileName(), path);
    rival_->setCurrentIndex(path.isEmpty() ? 0 : row);
}

std::vector<Variant> CompareDialog::variantsOf(const Step& step) const
{
    std::vector<Sweep> sweeps;
    for (const QString& part : defines_->text().split(';')) {
        if (!part.trimmed().isEmpty())
            sweeps.push_back(Sweep::ofDefine(part.toStdString()));
    }
    if (!groups_->text().trimmed().isEmpty())
        sweeps.push_back(Sweep::ofGroups(groups_->text().toStdString()));

    // The other version is the older one, as a rule, and so the baseline.
    const std::string rival = rival_->currentData().toString().toStdString();
    std::vector<Variant> versions{
        {rival.empty() && !sweeps.empty() ? "" : tr("In the editor").toStdString(), step.settings}};
    if (!rival.empty()) {
        versions.insert(
            versions.begin(),
            {(rival == kernelPathOf(step) ? tr("As saved") : nameOfFile(rival)).toStdString(), step.settings});
        versions.front().settings.set(kernelFile, FileName{rival});
    }
    return combine(versions, sweeps);
}

void CompareDialog::compare()
{
    Pipeline steps;
    std::vector<Variant> variants;
    try {
        steps = engine_.kernels().runnable(steps_);
        variants = variantsOf(steps.back());
    } catch (const Error& error) {
        complain(error.what());
        return;
    }
    steps.pop_back();
    chart_->present({});
    start([this, variants, job = Job{.source = source_, .pipeline = steps}, frame = frame_, device = device_,
           memoryLimit = engine_.memoryLimit()](const std::stop_token& stop) mutable {
        job.stop = stop;
        const Image picture = pictureOf(job, frame, device, memoryLimit);
        const std::optional<VariantComparison> comparison = compareKernels(
            device, variants, picture, [this](int done, int total) { advanceTo(done, total); }, stop);
        if (!comparison)
            return tr("Stopped.");
        postTo(this, [this, comparison] { chart_->present(*comparison); });
        return tr("%1 Medians of %2 rounds on %3.")
            .arg(toQt(comparison->conclusion()), QString::number(comparison->rounds), toQt(device.label));
    });
}

} // namespace ocellus
