#pragma once

#include <QStringList>

namespace ocellus::test {

/// A parsed CSV file with a header row. Asking for a missing column throws.
class CsvTable {
public:
    explicit CsvTable(const QByteArray& csv);

    qsizetype size() const { return rows_.size(); }
    QStringList column(const QString& name) const;
    QString text(int row, const QString& name) const { return column(name).value(row); }
    double number(int row, const QString& name) const { return text(row, name).replace(',', '.').toDouble(); }

    QList<double> numbers(const QString& name) const
    {
        QList<double> all;
        for (int row = 0; row < size(); ++row)
            all << number(row, name);
        return all;
    }

private:
    QStringList names_;
    QList<QStringList> rows_;
};

} // namespace ocellus::test
