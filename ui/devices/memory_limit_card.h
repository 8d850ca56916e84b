#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QFrame>

class QComboBox;
class QLabel;

namespace ocellus {

/// Sets the most device memory to take, and remembers it for the next start.
class MemoryLimitCard : public QFrame {
    Q_OBJECT

public:
    explicit MemoryLimitCard(EngineBridge& engine);

private:
    void apply();
    void refresh();

    EngineBridge& engine_;
    QComboBox* box_;
    QLabel* remark_;
};

} // namespace ocellus
