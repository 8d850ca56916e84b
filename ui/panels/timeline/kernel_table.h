#pragma once

#include "engine/io/trace/profile.h"

#include <QTreeWidget>

namespace ocellus {

/// Sortable table of each kernel's launch count and times.
class KernelTable : public QTreeWidget {
    Q_OBJECT

public:
    KernelTable();

    void setKernels(std::span<const KernelStats> kernels);

    QSize sizeHint() const override { return {460, 100}; }
};

} // namespace ocellus
