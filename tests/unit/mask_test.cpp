#include "engine/analysis/column_filter.h"
#include "engine/analysis/group_comparison.h"
#include "engine/analysis/mask_measures.h"
#include "engine/analysis/particle_edits.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"

#include <QPainterPath>

namespace ocellus::test {
namespace {

constexpr GridSize maskGrid{12, 9};

Mask maskOfBox(const Box& box)
{
    std::vector<Chord> chords;
    for (int y = box.top; y < box.bottom; ++y)
        chords.push_back({box.left, box.right, y});
    return Mask::of(maskGrid, chords);
}

Mask anyMask()
{
    std::vector<Chord> chords{{3, 4, 3}};
    for (int i = *rc::gen::inRange(0, 40); i > 0; --i) {
        const int left = *rc::gen::inRange(0, maskGrid.width);
        chords.push_back(
            {left, std::min(left + *rc::gen::inRange(1, 4), maskGrid.width), *rc::gen::inRange(0, maskGrid.height)});
    }
    return Mask::of(maskGrid, chords);
}

Table tableOfMasks(const std::vector<Mask>& masks)
{
    return analysis::measureMasks(analysis::particleSchema, masks, {});
}

QList<std::size_t> areasIn(const Table& table)
{
    QList<std::size_t> areas;
    for (const Mask& mask : table.masks())
        areas << mask.pixelCount();
    return areas;
}

class MaskTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void outlinesEncloseExactlyThePixels()
    {
        QVERIFY(checkProperty([] {
            const Mask mask = anyMask();
            QPainterPath path;
            for (const std::vector<Point>& outline : mask.outlines()) {
                QPolygonF polygon;
                for (const Point vertex : outline)
                    polygon << QPointF(vertex.x, vertex.y);
                path.addPolygon(polygon);
                path.closeSubpath();
            }
            for (int i = 0; i < maskGrid.width * maskGrid.height; ++i) {
                const QPoint pixel(i % maskGrid.width, i / maskGrid.width);
                RC_ASSERT(path.contains(pixel) ==
                          mask.contains({static_cast<float>(pixel.x()), static_cast<float>(pixel.y())}));
            }
            RC_ASSERT(mask.contains(mask.innerPoint().first));
        }));
    }

    void splittingLosesNoPixelAndMergingUndoesIt()
    {
        using analysis::ParticleEdit;
        const Mask whole = maskOfBox({1, 1, 11, 5});
        Table table = tableOfMasks({whole, maskOfBox({1, 7, 3, 9})});
        QVERIFY(!(ParticleEdit{ParticleEdit::Kind::Split, {{4.2F, 0}, {4.2F, 2}}}).applyTo(table, {}));
        QVERIFY((ParticleEdit{ParticleEdit::Kind::Split, {{4.2F, 0}, {4.2F, 6}}}).applyTo(table, {}));
        QCOMPARE(areasIn(table), QList<std::size_t>({4, 16, 24}));
        QCOMPARE(table.number(Role::Id, 2), 3);
        QVERIFY((ParticleEdit{ParticleEdit::Kind::Merge, {{2, 2}, {9, 3}}}).applyTo(table, {}));
        QVERIFY(table.masks()[1] == whole);
        QCOMPARE(table.number(Role::Manual, 1), 1);
        QVERIFY((ParticleEdit{ParticleEdit::Kind::Delete, {{1, 8}}}).applyTo(table, {}));
        QCOMPARE(areasIn(table), QList<std::size_t>({40}));
    }

    void overlapFollowsAShift()
    {
        QCOMPARE(maskOfBox({0, 0, 4, 2}).overlapWith(maskOfBox({2, 0, 6, 2})), 1.0 / 3);
        QCOMPARE(maskOfBox({0, 0, 4, 2}).overlapWith(maskOfBox({2, 3, 6, 5}), {2, 3}), 1);
    }

    void filtersKeepTheirEndsAndRefuseWhatIsAmbiguous()
    {
        FrameResult result{.detections = {{tableOfMasks(
                               {maskOfBox({0, 0, 2, 2}), maskOfBox({3, 0, 6, 2}), maskOfBox({0, 4, 4, 8})})}}};
        analysis::ColumnFilter::parse(" area = 6 : 16 ").applyTo(result);
        QCOMPARE(areasIn(result.detections.tables.at(0)), QList<std::size_t>({6, 16}));
        QCOMPARE(areasIn(result.detections.nearMisses.at(0)), QList<std::size_t>({4}));
        for (const char* text : {"area", "area=3", "area=1,000:", "area=x:"})
            VERIFY_CONTAINS(errorOf([&] { analysis::ColumnFilter::parse(text); }), "COLUMN=MIN:MAX");
        VERIFY_CONTAINS(errorOf([] { analysis::ColumnFilter::parse("area=5:2"); }), "is above");
    }

    void whiskersLeaveOutOutliers()
    {
        const analysis::BoxPlot box = analysis::BoxPlot::of({1, 2, 3, 4, 5, 6, 7, 8, 100});
        QCOMPARE(QList({box.low, box.lowerQuartile, box.median, box.upperQuartile, box.high}),
                 QList<double>({1, 3, 5, 7, 8}));
    }
};

OCELLUS_SUITE(mask, MaskTest);

} // namespace
} // namespace ocellus::test

#include "mask_test.moc"
