#include "ui/panels/timeline/kernel_table.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

#include <QHeaderView>

namespace ocellus::panels {
namespace {

enum Column { Name, Count, Median, P95, Share, Compiling };

/// Table row that sorts by numeric value instead of by text.
class Row : public QTreeWidgetItem {
public:
    void set(Column column, double number, const QString& text)
    {
        setData(column, Qt::UserRole, number);
        setText(column, text);
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    bool operator<(const QTreeWidgetItem& other) const override
    {
        const int column = treeWidget()->sortColumn();
        return column == Name ? text(Name) < other.text(Name)
                              : data(column, Qt::UserRole).toDouble() < other.data(column, Qt::UserRole).toDouble();
    }
};

} // namespace

KernelTable::KernelTable()
{
    setAccessibleName(tr("Kernels"));
    setHeaderLabels({tr("Kernel"), tr("Count"), tr("Median"), tr("p95"), tr("Share"), tr("Compiling")});
    headerItem()->setToolTip(Share, tr("Share of the total kernel time"));
    headerItem()->setToolTip(Compiling, tr("Compiling, or loading from the cache. Not included in the other times."));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setMinimumSize(380, 40);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (const Column column : {Count, Median, P95, Share, Compiling}) {
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        const QString widest = column == Share ? "100%" : "8.88 ms";
        setColumnWidth(column, std::max(fontMetrics().horizontalAdvance(widest),
                                        fontMetrics().horizontalAdvance(headerItem()->text(column))) +
                                   14);
    }
    sortByColumn(Share, Qt::DescendingOrder);
}

void KernelTable::setKernels(std::span<const io::KernelStats> kernels)
{
    double total = 0;
    for (const io::KernelStats& kernel : kernels)
        total += kernel.total;

    // Reuse the rows, so that the table keeps its scroll position.
    setSortingEnabled(false);
    while (topLevelItemCount() > std::ssize(kernels))
        delete topLevelItem(0);
    for (int i = 0; i < std::ssize(kernels); ++i) {
        if (i == topLevelItemCount())
            addTopLevelItem(new Row);
        const io::KernelStats& kernel = kernels[i];
        auto& row = static_cast<Row&>(*topLevelItem(i));
        row.setText(Name, model::toQt(kernel.name));
        row.set(Count, kernel.count, QString("%L1").arg(kernel.count));
        row.set(Median, kernel.median, widgets::describeDuration(kernel.median));
        row.set(P95, kernel.p95, widgets::describeDuration(kernel.p95));
        row.set(Share, kernel.total, tr("%1%").arg(total > 0 ? qRound(100 * kernel.total / total) : 0));
        row.set(Compiling, kernel.compiling,
                kernel.compiling > 0 ? widgets::describeDuration(kernel.compiling) : QString());
    }
    setSortingEnabled(true);
}

} // namespace ocellus::panels
