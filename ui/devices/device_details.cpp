#include "ui/devices/device_details.h"

#include "engine/core/text.h"
#include "ui/devices/device_picker.h"
#include "ui/devices/memory_limit.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QFormLayout>
#include <QPushButton>

namespace ocellus {

DeviceDetails::DeviceDetails(EngineBridge& engine) : engine_(engine), cards_(new QWidget)
{
    setWidgetResizable(true);
    setObjectName("devices");
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 4, 8, 8);
    layout->addWidget(new MemoryLimit(engine));
    layout->addWidget(cards_);
    layout->addStretch();
    setWidget(content);
    // Queued, since a card's own button may be what changed the device.
    connect(&engine, &EngineBridge::devicesChanged, this, &DeviceDetails::remakeCards, Qt::QueuedConnection);
}

void DeviceDetails::remakeCards()
{
    const std::unique_ptr<QWidget> old(std::exchange(cards_, new QWidget));
    auto* layout = new QVBoxLayout(cards_);
    layout->setContentsMargins({});
    for (const DeviceInfo& device : engine_.devices())
        layout->addWidget(makeCard(device));
    if (engine_.devices().empty())
        layout->addWidget(makeParagraph(toQt(noDeviceAdvice), Role::Dim));
    delete widget()->layout()->replaceWidget(old.get(), cards_);
}

QWidget* DeviceDetails::makeCard(const DeviceInfo& device)
{
    auto* card = new QFrame;
    setRole(*card, Role::Card);
    auto* form = new QFormLayout(card);
    form->addRow(makeParagraph(labelOf(device), Role::Heading));
    const auto add = [&](const QString& name, const std::string& value) {
        form->addRow(makeLabel(name, Role::Dim), makeParagraph(toQt(value)));
    };
    add(tr("Platform"), device.platform);
    add(tr("Driver"), device.driver);
    add(tr("Compute units"), std::to_string(device.computeUnits));
    add(tr("Memory"), describeBytes(device.memory));
    add(tr("Largest buffer"), describeBytes(device.largestAllocation));
    add(tr("Local memory"), describeBytes(device.localMemory));

    const bool inUse = engine_.currentDevice() && engine_.currentDevice()->index == device.index;
    auto* use = new QPushButton(inUse ? tr("In use") : tr("Use this device"));
    use->setEnabled(!inUse);
    connect(use, &QPushButton::clicked, this, [this, index = device.index] { engine_.useDevice(index); });
    form->addRow(use);
    return card;
}

} // namespace ocellus
