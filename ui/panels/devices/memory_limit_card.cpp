#include "ui/panels/devices/memory_limit_card.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>

namespace ocellus::panels {
namespace {

constexpr const char* limitKey = "device/memory-limit";

} // namespace

MemoryLimitCard::MemoryLimitCard(controllers::DeviceController& devices, controllers::PreviewController& previews)
    : devices_(devices), previews_(previews), box_(new QComboBox), hint_(widgets::makeWrappedLabel())
{
    widgets::setRole(*this, widgets::Role::Card);
    box_->setAccessibleName(tr("Memory limit"));
    box_->setEditable(true);
    box_->setInsertPolicy(QComboBox::NoInsert);
    box_->setCompleter(nullptr);
    box_->addItems({tr("None"), "256 MB", "512 MB", "1 GB", "2 GB", "4 GB", "8 GB"});
    auto* form = new QFormLayout(this);
    form->addRow(widgets::makeLabel(tr("Memory limit"), widgets::Role::Heading), box_);
    form->addRow(hint_);

    connect(box_, &QComboBox::activated, this, &MemoryLimitCard::apply);
    connect(box_->lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (box_->lineEdit()->isModified())
            apply();
    });
    connect(&devices, &controllers::DeviceController::memoryLimitChanged, this, &MemoryLimitCard::refresh);
    connect(&previews, &controllers::PreviewController::estimateChanged, this, &MemoryLimitCard::refresh);
    if (const qulonglong remembered = QSettings().value(limitKey).toULongLong(); remembered >= plan::minMemoryLimit)
        devices.limitMemory(remembered);
    refresh();
}

void MemoryLimitCard::apply()
{
    const QString text = box_->currentText().trimmed();
    const bool isNone = text.isEmpty() || text.compare(box_->itemText(0), Qt::CaseInsensitive) == 0;
    const std::optional<std::size_t> bytes = isNone ? std::nullopt : parseBytes(text.toStdString());
    if (!isNone && bytes.value_or(0) < plan::minMemoryLimit) {
        widgets::setRole(*hint_, widgets::Role::Problem);
        hint_->setText(tr("Give a size with its unit, such as 512 MB."));
        return;
    }
    box_->lineEdit()->setModified(false);
    QSettings().setValue(limitKey, qulonglong{bytes.value_or(0)});
    devices_.limitMemory(bytes);
    refresh();
}

void MemoryLimitCard::refresh()
{
    const std::optional<std::size_t> limit = devices_.memoryLimit();
    if (!box_->lineEdit()->isModified())
        box_->setEditText(limit ? model::toQt(formatBytes(*limit)) : box_->itemText(0));
    widgets::setRole(*hint_, widgets::Role::Dim);
    hint_->setText(previews_.estimate() ? tr("This work %1.").arg(model::toQt(previews_.estimate()->describe()))
                                        : tr("Leaves room on the device for other programs."));
}

} // namespace ocellus::panels
