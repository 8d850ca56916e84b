#include "engine/analysis/brightness.h"

#include "engine/analysis/full_frame.h"
#include "engine/analysis/measurer.h"
#include "engine/analysis/regions.h"
#include "engine/analysis/statistics_accumulator.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/ops/rims/object_at.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <numbers>

namespace ocellus::test {
namespace {

FrameResult resultWith(const std::vector<Circle>& circles)
{
    return {.frame = {Image::withoutPixels({{200, 100}}), "a.png"}, .detections = foundBy("circles", circles)};
}

FrameResult measured(const analysis::MeasurementSettings& measurementSettings, FrameResult result)
{
    return analysis::Measurer(measurementSettings, {}).measure(std::move(result));
}

double quantityOf(const FrameResult& result, std::string_view operation, std::string_view name)
{
    return analysis::quantityNamed(*result.detections.find(schemaOf(operation)), name)
        .of(0, UnitScale::of(result))
        .value();
}

class MeasureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void lengthsAreReadAsPeopleTypeThem()
    {
        for (const char* text : {"0.25um", "0,25 µm", " .25 μm ", "250nm", "2.5e-4 MM", "0.25\u00A0microns",
                                 "0.25 um/px", "1/4um", "0,250um"})
            QCOMPARE(Length::parse(text).micrometres(), 0.25);
        QCOMPARE(Length::parse("0.01in").micrometres(), 254.0);
        QVERIFY(Length::parse("3", LengthUnit::Nanometre) == Length({3, LengthUnit::Nanometre}));
        for (const char* text : {"", "0.25", "um", "0um", "-1um", "1 furlong", "1e400um", "nanum", "1,250um"})
            VERIFY_CONTAINS(errorOf([&] { Length::parse(text); }), "2: ");
        QCOMPARE(analysis::parseFrameRate("29,97 fps"), 29.97);
        VERIFY_CONTAINS(errorOf([] { analysis::parseFrameRate("2,000"); }), "two ways");
        VERIFY_CONTAINS(errorOf([] { analysis::parseFrameRate("0"); }), "frames per second");
    }

    void statisticsMatchKnownValues()
    {
        const analysis::Statistics statistics = analysis::Statistics::of({4, 1, 3, 2, 10});
        QCOMPARE(statistics.mean, 4.0);
        QCOMPARE(*statistics.deviation, std::sqrt(12.5));
        QCOMPARE(*statistics.cvPercent(), 25 * std::sqrt(12.5));
        QCOMPARE(statistics.d10, 1.4);
        QCOMPARE(statistics.d50, 3.0);
        QCOMPARE(statistics.d90, 7.6);
        QCOMPARE(statistics.sauter, 1100.0 / 130);
        QCOMPARE(statistics.formatMeanSd("µm"), "4.00 ± 3.54 µm");
        QCOMPARE(analysis::Statistics::of({41.23}).formatMeanSd("px"), "41.2 px");
        QCOMPARE(analysis::Statistics::of({}).count, 0U);
    }

    void histogramHoldsEveryValueBetweenRoundEdges()
    {
        const analysis::Histogram histogram = analysis::Histogram::of(std::array{10.0, 12.5, 14.0, 19.9, 20.5});
        QCOMPARE(histogram.start, 10.0);
        QCOMPARE(histogram.width, 2.0);
        QCOMPARE(histogram.counts, std::vector({1, 1, 1, 0, 1, 1}));
        QCOMPARE(analysis::Histogram::of(std::array{7.0, 7.0}).counts, std::vector{2});
        QCOMPARE(analysis::Histogram::of(std::array{0.0}).counts, std::vector{1});
    }

    void quantitiesRespectUnitAndNonSquarePixels()
    {
        FrameResult result = resultWith({{10, 20, 5, 1}});
        result.detections.append(foundBy<Segment>("segments", {{0, 3, 8, 2, 1}}));
        result.frame.pixelSize = {0.5, 2};
        result = measured({.unit = LengthUnit::Nanometre}, result);
        QCOMPARE(quantityOf(result, "circles", "x"), 5000.0);
        QCOMPARE(quantityOf(result, "circles", "y"), 40000.0);
        QCOMPARE(quantityOf(result, "circles", "diameter"), 10000.0);
        QCOMPARE(quantityOf(result, "circles", "area"), std::numbers::pi * 25e6);
        QCOMPARE(quantityOf(result, "segments", "length"), std::hypot(4000, 2000));
        QCOMPARE(quantityOf(result, "segments", "angle"), 180 - std::atan(0.5) * 180 / std::numbers::pi);
    }

    void regionsIncludeAndExclude()
    {
        std::vector regions{analysis::parseRegion("10,20,30,40"), analysis::parseRegion("polygon:100,0,140,0,100,40"),
                            analysis::parseRegion("Ellipse: 20, 30, 11, 11")};
        regions.back().isExcluded = true;
        QVERIFY(analysis::boundsOf(regions) == Box({10, 0, 141, 60}));
        for (const Point inside : {Point{10, 20}, {39, 59}, {105, 30}, {20, 30}})
            QVERIFY(analysis::isInRoi(regions, inside));
        for (const Point outside : {Point{9, 20}, {40, 59}, {125, 30}, {25, 35}})
            QVERIFY(!analysis::isInRoi(regions, outside));
        QVERIFY(analysis::isInRoi(std::span(regions).last(1), {500, 500}) &&
                !analysis::boundsOf(std::span(regions).last(1)));
        for (const Region& region : regions)
            QVERIFY(analysis::parseRegion(analysis::formatRegion(region)).points == region.points);
        for (const char* text : {"", "1,2,3", "1,2,0,4", "1,2,-3,4", "a,b,c,d", "polygon:1,2,3,4", "star:1,2,3,4",
                                 "0,0,1e30,5", "0,0,1e300,5"})
            VERIFY_CONTAINS(errorOf([&] { analysis::parseRegion(text); }), "2: ");
    }

    void edgeCirclesAndLowScoresAreExcludedOnlyOnRequest()
    {
        const Circle whole{50, 50, 10, 0.9};
        const Circle atEdge{5, 50, 10, 0.9};
        const Circle atRegion{95, 50, 10, 0.9};
        const Circle weak{30, 30, 5, 0.5};
        const FrameResult found = resultWith({whole, atEdge, atRegion, weak, {150, 50, 10, 0.9}});
        analysis::MeasurementSettings measurementSettings{.regions = {analysis::parseRegion("0,0,100,100")}};
        QVERIFY(shapesIn<Circle>(measured(measurementSettings, found).detections) ==
                std::vector({whole, atEdge, atRegion, weak}));
        measurementSettings.excludesOnEdges = true;
        measurementSettings.scoreLimit = 0.6;
        QVERIFY(shapesIn<Circle>(measured(measurementSettings, found).detections) == std::vector({whole}));
        measurementSettings.regions.emplace_back(analysis::parseRegion("49,49,2,2")).isExcluded = true;
        QVERIFY(analysis::touchesEdge(Ellipse::of({53, 53, 10}), Box::of({200, 100}), measurementSettings.regions));
    }

    void keypointsKeepTheirDescriptorsThroughARegion()
    {
        FrameResult found{.detections = foundBy<Keypoint>("features", {{5, 5}, {50, 50}, {7, 7}})};
        std::ranges::copy(std::vector<std::vector<float>>{{1, 2}, {3, 4}, {5, 6}},
                          found.detections.tables[0].edit<std::vector<float>>(ops::descriptorField).begin());
        found = measured({.regions = {analysis::parseRegion("0,0,10,10")}}, found);
        QCOMPARE(ops::Descriptors::of(found.detections.tables[0]).values, std::vector<float>({1, 2, 5, 6}));
    }

    void correctionsSurviveChangedDetections()
    {
        const FrameResult found = resultWith({{20, 20, 10, 0.9}, {60, 20, 10, 0.9}, {100, 20, 10, 0.9}});
        analysis::MeasurementSettings measurementSettings;
        const auto correct = [&](std::optional<int> index, std::optional<Circle> wanted) {
            analysis::recordCorrection(measurementSettings.corrections, found.frame,
                                       measured(measurementSettings, found).detections.tables.at(0), index,
                                       wanted ? std::optional(Ellipse::of(*wanted)) : std::nullopt);
        };
        correct(0, std::nullopt);
        correct(0, Circle{62, 22, 14});
        correct(std::nullopt, Circle{150, 60, 8});
        correct(2, Circle{150, 60, 9});
        QCOMPARE(measurementSettings.corrections.size(), 3U);

        // Looser settings find each a little differently, and now also the one that was added.
        const FrameResult looser =
            resultWith({{150.4, 60, 8.6, 0.4}, {20.5, 19.6, 10.3, 0.9}, {60.3, 20, 9.8, 0.9}, {100, 20, 10, 0.9}});
        const std::vector<Circle> expected{{100, 20, 10, 0.9}, {62, 22, 14, 1}, {150, 60, 9, 1}};
        for (const FrameResult& result :
             {measured(measurementSettings, found), measured(measurementSettings, looser)}) {
            QVERIFY(shapesIn<Circle>(result.detections) == expected);
            QVERIFY(columnIn(result.detections, "manual").at(0) == 0 &&
                    columnIn(result.detections, "manual").at(1) == 1);
        }

        FrameResult later = found;
        later.frame.origin.page = 1;
        QVERIFY(measured(measurementSettings, later).detections.hasSameShapes(found.detections));
        correct(2, std::nullopt);
        QCOMPARE(measurementSettings.corrections.size(), 2U);
    }

    void brightnessAveragesInsidePixelsIgnoringNan()
    {
        Image image({5, 5}, SampleType::Float32);
        for (int i = 0; i < 25; ++i)
            image.samples<float>()[i] = static_cast<float>(i);
        const auto meanInside = [&image](const Circle& circle) {
            Table table = foundBy<Circle>("circles", {circle}).tables.front();
            analysis::measureIntensity(table, image);
            return table.find("brightness")->number(0);
        };
        QCOMPARE(*meanInside({2, 2, 1}), 12.0);
        QCOMPARE(*meanInside({0, 0, 1}), 2.0);
        QVERIFY(!meanInside({-9, 2, 3}) && !meanInside({20, 20, 3}));
        const std::vector<analysis::ProfilePoint> profile = analysis::profileAlong(image, {0.5, 1}, {6.5, 1});
        QCOMPARE(profile.size(), 4U);
        QCOMPARE(profile.back().brightness, 8.5);
        image.samples<float>()[7] = NAN;
        QCOMPARE(*meanInside({2, 2, 1}), 53.0 / 4);
    }

    void clickSnapsToSurroundingCircle()
    {
        const Shape shape{300, 220, 3};
        const std::vector<Circle> circles = samples::scatterCircles(shape, 20, 5, 40, 2);
        const Image bright = samples::drawDroplets(shape, circles, 1);
        const Image dark = rescaled(bright, -200, 60000, SampleType::UInt16);
        const Step step = stepOf("circles");
        for (const Circle& circle : circles) {
            for (const Image* image : {&bright, &dark}) {
                const ops::ClickedObject object =
                    ops::objectAt(*image, {circle.x + circle.radius / 2, circle.y - circle.radius / 4}, step).value();
                QCOMPARE_LT(distance(object.outline.asCircle(), circle), 0.4);
                QCOMPARE(object.isBright, image == &bright);
            }
        }
        QVERIFY(!ops::objectAt(samples::drawDroplets(shape, {}, 1), {150, 110}, step) &&
                !ops::objectAt(bright, {-5, -5}, step));
    }

    void clickSnapsToTheRimThatTheStepNames()
    {
        const Circle bubble{70, 60, 40};
        const Image image = samples::drawBubbles({150, 130}, std::array{bubble}, 0.5, 1);
        for (const auto& [step, radius] :
             {std::pair("circles", 40), {"circles rims=middle", 30}, {"circles rims=inner", 20}}) {
            for (const Point click : {Point{72, 63}, Point{100, 60}})
                VERIFY_NEAR(ops::objectAt(image, click, stepOf(step)).value().outline.a, radius, 0.2);
        }
    }

    void ellipseIsMeasuredInTheScene()
    {
        FrameResult result = resultWith({});
        result.detections = foundBy<Ellipse>("ellipses", {{50, 50, 30, 10, 0, 1}});
        result.frame.pixelSize = {0.5, 2};
        result = measured({}, result);
        QCOMPARE(quantityOf(result, "ellipses", "a"), 20.0);
        QCOMPARE(quantityOf(result, "ellipses", "b"), 15.0);

        VERIFY_NEAR(quantityOf(result, "ellipses", "aspect"), 4.0 / 3, 1e-6);
        VERIFY_NEAR(quantityOf(result, "ellipses", "diameter"), 2 * std::sqrt(300), 1e-4);
        VERIFY_NEAR(quantityOf(result, "ellipses", "volume"), 4 * std::numbers::pi / 3 * 20 * 15 * 15, 0.01);
    }

    void croppedResultIsEmbeddedInFullFrame()
    {
        const Image frame = samples::drawDeadLeaves({40, 30, 3}, 1);
        const FrameResult part{
            .frame = {frame}, .image = frame.cropped({5, 6, 20, 25}), .mapping = {1, 5, 6}, .isCropped = true};
        QCOMPARE(relativeError(analysis::embedInFullFrame(part).image, frame), 0);
        QVERIFY(analysis::embedInFullFrame(part).mapping == ScaleOffset());
    }

    void sourcesInOtherUnitsAreNeverAddedUp()
    {
        analysis::StatisticsAccumulator accumulator(1);
        FrameResult result = resultWith({{10, 10, 5, 1}});
        accumulator.add(result);
        QVERIFY(accumulator.all());
        result.frame.index = 1;
        result.frame.pixelSize = {3, 3};
        accumulator.add(result);
        QVERIFY(!accumulator.all());
        QCOMPARE(accumulator.entries().at(0).statistics.mean, 10.0);
        QCOMPARE(accumulator.entries().at(1).statistics.mean, 30.0);
    }
};

OCELLUS_SUITE(measure, MeasureTest);

} // namespace
} // namespace ocellus::test

#include "measure_test.moc"
