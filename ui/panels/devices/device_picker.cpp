#include "ui/panels/devices/device_picker.h"

#include "ui/model/qt_support.h"

namespace ocellus::panels {

DevicePicker::DevicePicker(controllers::DeviceController& devices)
{
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking for devices…"));
    setSizeAdjustPolicy(AdjustToContents);
    setMinimumWidth(200);
    setMaximumWidth(420);
    connect(this, &QComboBox::activated, &devices, [&devices](int index) {
        if (index < std::ssize(devices.all()))
            devices.useDevice(index);
        else
            devices.useAllDevices();
    });
    connect(&devices, &controllers::DeviceController::devicesChanged, this, [this, &devices] {
        clear();
        for (const opencl::DeviceInfo& device : devices.all())
            addItem(labelOf(device));
        const std::size_t used = devices.devicesInUse().size();
        if (count() > 1)
            addItem(used > 1 && used < devices.all().size() ? tr("%1 devices together").arg(used)
                                                            : tr("All devices together"));
        setPlaceholderText(count() == 0 ? tr("None found") : tr("Choose one"));
        setEnabled(count() > 0);
        setCurrentIndex(devices.currentDevice() ? devices.currentDevice()->index : -1);
        if (used > 1)
            setCurrentIndex(count() - 1);
    });
}

QString labelOf(const opencl::DeviceInfo& device)
{
    const QString type = model::toQt(nameOf(device.type));
    return QString("%1 (%2)").arg(model::toQt(device.label),
                                  device.type == opencl::DeviceType::Accelerator ? type : type.toUpper());
}

} // namespace ocellus::panels
