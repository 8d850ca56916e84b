#pragma once

#include "engine/analysis/quantities.h"

#include <QComboBox>

namespace ocellus::panels {

/// A combo box of a table's columns. It keeps the user's choice for as long as the tables have that column.
class ColumnBox : public QComboBox {
public:
    explicit ColumnBox(const QString& name);

    /// Until the user chooses, it shows the first quantity with that role. Returns the one that it shows.
    const analysis::Quantity& showColumns(std::span<const analysis::Quantity> quantities, Role preferred = Role::Size);

    void choose(std::string_view name) { chosen_ = name; }
    std::string column() const { return currentText().toStdString(); }

private:
    std::string chosen_;
};

/// The quantity's name and unit, for an axis.
QString axisTitleOf(const analysis::Quantity& quantity, const UnitScale& scale);

} // namespace ocellus::panels
