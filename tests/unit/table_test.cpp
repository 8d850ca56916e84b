#include "engine/data/table.h"
#include "tests/support/suite.h"

#include <QTest>

namespace ocellus::test {
namespace {

constexpr std::array tenFields{Field{"a"}, Field{"b"}, Field{"c"}, Field{"d"}, Field{"e"},
                               Field{"f"}, Field{"g"}, Field{"h"}, Field{"i"}, Field{"j"}};
constexpr Schema tenColumnSchema{{"rows", "row"}, ShapeKind::Keypoint, tenFields};

class TableTest : public QObject {
    Q_OBJECT

    template <std::size_t Width>
    static void verifyColumns(std::size_t count)
    {
        std::vector<std::array<float, Width>> rows(count);
        for (std::size_t i = 0; i < count * Width; ++i)
            rows[i / Width][i % Width] = static_cast<float>(i);
        const Table table = Table::of<std::array<float, Width>>(tenColumnSchema, rows);
        QCOMPARE(table.size(), count);
        for (std::size_t row = 0; row < count; ++row) {
            for (std::size_t column = 0; column < tenFields.size(); ++column)
                QCOMPARE(table.columns()[column].number(row).value_or(-1), column < Width ? rows[row][column] : -1);
        }
    }

private Q_SLOTS:
    void rowsBecomeColumnsAndTheRestIsMissing()
    {
        for (const std::size_t count : {0, 1, 255, 256, 257, 771}) {
            verifyColumns<3>(count);
            verifyColumns<4>(count);
            verifyColumns<5>(count);
            verifyColumns<9>(count);
        }
    }
};

OCELLUS_SUITE(table, TableTest);

} // namespace
} // namespace ocellus::test

#include "table_test.moc"
