#pragma once

#include "engine/io/trace/profile.h"

#include <QTreeWidget>

namespace ocellus::panels {

/// Sortable table of each kernel's launch count and times.
class KernelTable : public QTreeWidget {
    Q_OBJECT

public:
    KernelTable();

    void setKernels(std::span<const io::KernelStats> kernels);

    QSize sizeHint() const override { return {460, 100}; }
};

} // namespace ocellus::panels
