#include "ui/panels/export/cluster_dialog.h"

#include "engine/base/text.h"
#include "engine/batch/measurement_setup.h"
#include "engine/data/shard.h"
#include "engine/document/submit_script.h"
#include "engine/plan/memory_estimate.h"
#include "ui/controllers/kernel_manager.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

namespace ocellus::panels {
namespace {

constexpr const char* shardsKey = "cluster/shards";
constexpr const char* optionsKey = "cluster/sbatch";
constexpr const char* memoryKey = "cluster/memory";

} // namespace

ClusterDialog::ClusterDialog(model::Workspace& workspace, controllers::KernelManager& kernels, QWidget* parent)
    : QDialog(parent), workspace_(workspace), kernels_(kernels), shards_(new QSpinBox),
      options_(new QLineEdit(QSettings().value(optionsKey, "--gres=gpu:1").toString())),
      memory_(new QLineEdit(QSettings().value(memoryKey).toString())),
      hint_(widgets::makeWrappedLabel(
          tr("Saves a script, with a copy of this workspace beside it. Run the script on the cluster, "
             "and it writes the tables of all sources there."),
          widgets::Role::Dim))
{
    setWindowTitle(tr("Export a Slurm job"));
    setAttribute(Qt::WA_DeleteOnClose);
    constexpr int defaultShards = 8;
    constexpr int fieldWidth = 400;
    shards_->setRange(1, Shard::maxShards);
    shards_->setValue(QSettings().value(shardsKey, defaultShards).toInt());
    shards_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    shards_->setToolTip(tr("How many tasks share the frames"));
    options_->setToolTip(tr("As you would type them after sbatch"));
    memory_->setPlaceholderText(tr("No limit; e.g. 2G if tasks share a GPU"));
    hint_->setFixedSize(fieldWidth, 3 * fontMetrics().lineSpacing() + 4);
    hint_->setAlignment(Qt::AlignTop);

    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 14);
    form->setSpacing(10);
    form->setSizeConstraint(QLayout::SetFixedSize);
    for (const auto& [label, field] : {std::pair<QString, QWidget*>(tr("Shards"), shards_),
                                       {tr("Options for sbatch"), options_},
                                       {tr("Device memory per task"), memory_}}) {
        field->setAccessibleName(label);
        form->addRow(label, field);
    }
    form->addRow(QString(), hint_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* confirm = buttons->addButton(tr("Save the job…"), QDialogButtonBox::AcceptRole);
    form->addRow(buttons);
    confirm->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &ClusterDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    if (ops::outputKindOf(workspace.pipeline()) != ops::OutputKind::Frames) {
        showError(tr("A volume needs all its slices together, so its run cannot be cut into shards."));
        confirm->setEnabled(false);
    }
    try {
        kernels.checkMayRun(workspace.pipeline());
    } catch (const Error& error) {
        showError(error.what());
        confirm->setEnabled(false);
    }
}

void ClusterDialog::showError(const QString& problem)
{
    widgets::setRole(*hint_, widgets::Role::Problem);
    hint_->setText(problem);
}

void ClusterDialog::accept()
{
    const std::optional<std::size_t> memoryLimit = parseBytes(memory_->text().toStdString());
    if (!memory_->text().trimmed().isEmpty() && memoryLimit.value_or(0) < plan::minMemoryLimit) {
        showError(tr("The memory must be a size of at least 64K, such as 512M or 2G."));
        return;
    }
    const QString path = widgets::askForSavePath(this, windowTitle(), "job.sh", tr("Shell scripts (*.sh)"));
    if (path.isEmpty() || !kernels_.saveDrafts())
        return;
    try {
        save(path, memoryLimit);
    } catch (const Error& error) {
        showError(error.what());
        return;
    }
    QSettings settings;
    settings.setValue(shardsKey, shards_->value());
    settings.setValue(optionsKey, options_->text());
    settings.setValue(memoryKey, memory_->text());
    Q_EMIT workspace_.infoMessage(
        tr("Saved %1. Run it on the cluster to submit the job.").arg(QFileInfo(path).fileName()));
    QDialog::accept();
}

void ClusterDialog::save(const QString& path, std::optional<std::size_t> memoryLimit)
{
    const Pipeline& pipeline = workspace_.pipeline();
    document::ClusterRequest request{shards_->value(),
                                     {},
                                     memoryLimit,
                                     batch::sizedSchemaOf(pipeline) != nullptr,
                                     ops::stepIndexOf("track", pipeline).has_value()};
    kernels_.checkMayRun(pipeline);
    request.kernelChecksums = sandbox::kernelChecksumsOf(pipeline);
    for (const QString& word : QProcess::splitCommand(options_->text()))
        request.sbatch.push_back(word.toStdString());
    document::saveSubmitScript(workspace_.document(), request, path.toStdString());
}

} // namespace ocellus::panels
