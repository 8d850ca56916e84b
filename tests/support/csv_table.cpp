#include "tests/support/csv_table.h"

#include "engine/base/error.h"

namespace ocellus::test {

CsvTable::CsvTable(const QByteArray& csv)
{
    const QChar separator = csv.contains("source;") ? ';' : ',';
    for (const QString& line : QString(csv).remove(QChar::ByteOrderMark).split('\n', Qt::SkipEmptyParts))
        rows_ << line.split(separator);
    names_ = rows_.isEmpty() ? QStringList() : rows_.takeFirst();
}

QStringList CsvTable::column(const QString& name) const
{
    if (!names_.contains(name))
        throw Error(ErrorKind::Usage, "there is no column {} in {}", name.toStdString(),
                    names_.join(' ').toStdString());
    QStringList cells;
    // Count columns from the right, since only the source's name may contain a separator.
    for (const QStringList& row : rows_)
        cells << row.value(row.size() - names_.size() + names_.indexOf(name));
    return cells;
}

} // namespace ocellus::test
