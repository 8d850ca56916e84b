#pragma once

#include "engine/trace/profile.h"

#include <QTreeWidget>

namespace ocellus {

/// Each kernel's count and times. It can be sorted by any column.
class KernelTable : public QTreeWidget {
    Q_OBJECT

public:
    KernelTable();

    void present(std::span<const KernelStats> kernels);

    QSize sizeHint() const override { return {460, 100}; }
};

} // namespace ocellus
