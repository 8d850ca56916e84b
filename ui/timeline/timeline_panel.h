#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// What the decoders, the device's three queues and the encoder are doing.
class TimelinePanel : public Panel {
    Q_OBJECT

public:
    explicit TimelinePanel(EngineBridge& engine);
};

} // namespace ocellus
