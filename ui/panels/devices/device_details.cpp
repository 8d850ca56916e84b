#include "ui/panels/devices/device_details.h"

#include "ui/model/qt_support.h"
#include "ui/panels/devices/device_card.h"
#include "ui/panels/devices/memory_limit_card.h"
#include "ui/widgets/widgets.h"

#include <QVBoxLayout>

namespace ocellus::panels {

DeviceDetails::DeviceDetails(controllers::DeviceController& devices, controllers::PreviewController& previews)
{
    setWidgetResizable(true);
    setObjectName("devices");
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 4, 8, 8);
    layout->addWidget(new MemoryLimitCard(devices, previews));
    setWidget(content);

    // Device discovery runs only once, so the cards are built only once.
    const auto fill = [layout, &devices] {
        const devices::DeviceDiscovery& discovery = devices.discovery();
        for (const opencl::DeviceInfo& device : discovery.devices)
            layout->addWidget(new DeviceCard(devices, device));
        const std::string text = (discovery.devices.empty() ? opencl::noDeviceAdvice() : "") +
                                 devices::asLines(discovery.warnings) + devices::asLines(discovery.advice);
        layout->addWidget(widgets::makeWrappedLabel(model::toQt(text).trimmed(), widgets::Role::Dim));
        layout->addStretch();
    };
    connect(&devices, &controllers::DeviceController::devicesChanged, this, fill, Qt::SingleShotConnection);
}

} // namespace ocellus::panels
