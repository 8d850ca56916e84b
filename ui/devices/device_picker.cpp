#include "ui/devices/device_picker.h"

#include "ui/workspace/qt_support.h"

namespace ocellus {

DevicePicker::DevicePicker(EngineBridge& engine)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking for devices…"));
    setSizeAdjustPolicy(AdjustToContents);
    setMinimumWidth(200);
    setMaximumWidth(420);
    connect(this, &QComboBox::activated, &engine, &EngineBridge::useDevice);
    connect(&engine, &EngineBridge::devicesChanged, this, [this, &engine] {
        clear();
        for (const DeviceInfo& device : engine.devices())
            addItem(labelOf(device));
        setPlaceholderText(count() == 0 ? tr("None found") : tr("Choose one"));
        setEnabled(count() > 0);
        setCurrentIndex(engine.currentDevice() ? engine.currentDevice()->index : -1);
    });
}

QString labelOf(const DeviceInfo& device)
{
    const QString type = toQt(nameOf(device.type));
    return QString("%1 (%2)").arg(toQt(device.name), device.type == DeviceType::Accelerator ? type : type.toUpper());
}

} // namespace ocellus
