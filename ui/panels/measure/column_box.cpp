#include "ui/panels/measure/column_box.h"

#include "ui/model/qt_support.h"
#include "ui/render/plot.h"

namespace ocellus::panels {

ColumnBox::ColumnBox(const QString& name)
{
    setAccessibleName(name);
    setMaxVisibleItems(24);
    connect(this, &QComboBox::activated, this, [this] { chosen_ = column(); });
}

const analysis::Quantity& ColumnBox::showColumns(std::span<const analysis::Quantity> quantities, Role preferred)
{
    QStringList names;
    for (const analysis::Quantity& quantity : quantities)
        names << model::toQt(quantity.name);
    if (property("names") != names) {
        setProperty("names", names);
        clear();
        addItems(names);
    }
    auto shown = std::ranges::find(quantities, chosen_, &analysis::Quantity::name);
    if (shown == quantities.end())
        shown = std::ranges::find(quantities, preferred, &analysis::Quantity::role);
    if (shown == quantities.end())
        --shown;
    setCurrentIndex(static_cast<int>(shown - quantities.begin()));
    return *shown;
}

QString axisTitleOf(const analysis::Quantity& quantity, const UnitScale& scale)
{
    return render::axisTitleOf(model::toQt(quantity.name), model::toQt(scale.symbol(quantity.dimension)));
}

} // namespace ocellus::panels
