#include "ui/devices/device_details.h"

#include "ui/devices/device_card.h"
#include "ui/devices/memory_limit.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QVBoxLayout>

namespace ocellus {

DeviceDetails::DeviceDetails(EngineBridge& engine)
{
    setWidgetResizable(true);
    setObjectName("devices");
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 4, 8, 8);
    layout->addWidget(new MemoryLimit(engine));
    setWidget(content);

    // The devices are found once.
    const auto fill = [layout, &engine] {
        const Census& census = engine.census();
        for (const DeviceInfo& device : census.devices)
            layout->addWidget(new DeviceCard(engine, device));
        const std::string words = std::string(census.devices.empty() ? noDeviceAdvice : "") + asLines(census.warnings) +
                                  asLines(census.advice);
        layout->addWidget(makeParagraph(toQt(words).trimmed(), Role::Dim));
        layout->addStretch();
    };
    connect(&engine, &EngineBridge::devicesChanged, this, fill, Qt::SingleShotConnection);
}

} // namespace ocellus
