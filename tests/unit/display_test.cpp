#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"
#include "ui/render/annotate.h"
#include "ui/render/display.h"
#include "ui/render/ring_painter.h"
#include "ui/render/svg_writer.h"

#include <QPainter>
#include <QSvgRenderer>

namespace ocellus::test {
namespace {

class DisplayTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void mipmapsAverageAndIgnoreNan()
    {
        const Image image = generateImage({1283, 5, 3}, SampleType::Float32, [](int x, int y, int c) {
            return x == 0 && y == 0 ? NAN : 1.0F * x + 100.0F * c;
        });
        const std::vector<Image> levels = render::mipmapsOf(image);
        QVERIFY(levels.size() == 3 && levels[1].shape() == Shape({642, 3, 3}));
        QCOMPARE((std::array{levels[1].at(0, 0), levels[1].at(10, 2, 1), levels[1].at(641, 2, 2)}),
                 (std::array{1.0F, 120.5F, 1482.0F}));
    }

    void outOfRangeAndNonFiniteValuesAreClamped()
    {
        constexpr std::array values{NAN, -INFINITY, -1.0F, 5.0F, 1e30F, INFINITY};
        const Image image =
            generateImage({60, 1}, SampleType::Float32, [&](int x, int, int) { return values.at(x % values.size()); });
        const QImage shown = render::render(image, {{0, 10}});
        for (int x = 0; x < shown.width(); ++x)
            QCOMPARE(qRed(shown.pixel(x, 0)), (std::array{0, 0, 0, 128, 255, 255}.at(x % values.size())));
    }

    void displayRangeSuitsTheValues()
    {
        const auto intensityStatsOf = [](SampleType type, SampleType source, int offset) {
            return render::IntensityStats::of(
                generateImage({101, 100}, type, [=](int x, int y, int) { return x + y == 0 ? 250 : x + offset; }),
                {Image::withoutPixels({{}, source})});
        };
        using enum SampleType;
        QVERIFY(intensityStatsOf(UInt8, UInt8, 20).naturalRange == DisplayRange({0, 255}) &&
                intensityStatsOf(UInt8, UInt8, 20).stretchedRange == DisplayRange({20, 120}));
        QVERIFY(intensityStatsOf(Float32, UInt8, 20).naturalRange == DisplayRange({0, 255}));
        QVERIFY(intensityStatsOf(UInt16, UInt16, 20).naturalRange == DisplayRange({20, 120}));
        QVERIFY(intensityStatsOf(Float32, UInt8, -40).naturalRange == DisplayRange({-60, 60}) &&
                intensityStatsOf(Float32, UInt8, -40).isSigned);
    }

    void ringCoversItsArea()
    {
        for (const auto& [radius, width] : {std::pair(20.3, 2.0), std::pair(7.0, 0.5), std::pair(30.0, 6.0)}) {
            QImage canvas(100, 100, QImage::Format_RGB32);
            canvas.fill(Qt::black);
            render::paintRing(canvas, {-9, -9, 59, 200}, {50, 49.7}, radius, width, qRgb(255, 0, 255));
            double covered = 0;
            for (int i = 0; i < 100 * 100; ++i)
                covered += (qRed(canvas.pixel(i % 100, i / 100)) + qBlue(canvas.pixel(i % 100, i / 100))) / 510.0;
            VERIFY_NEAR(covered / (std::numbers::pi * radius * width), 1, 0.03); // The clip leaves the left half.
        }
    }

    void svgLooksLikeTheAnnotatedImage()
    {
        const Image image = generateImage({120, 90}, SampleType::UInt8, [](int x, int, int) { return x; });
        Detections detections = foundBy<Circle>("circles", {{70, 80, 30}});
        detections.append(foundBy<Line>("lines", {{100, 30}}));
        detections.append(foundBy<Segment>("segments", {{20, 150, 200, 120}}));
        detections.append(foundBy<Keypoint>("features", {{180, 50, 60, 45}}));
        const FrameResult result{{image}, image, detections, {2, 5, 5}};
        Appearance appearance;
        appearance.setShown(schemaOf("lines"), false);
        appearance.setStyle(schemaOf("circles"), {schemaOf("circles").colour, 4});
        const TempDir tempDir;
        const std::unique_ptr<io::Writer> writer =
            render::openSvgWriter(tempDir.path("a.svg"), batch::SvgBackground::Image, appearance);
        writer->write(result);
        writer->close()->commit();

        QImage drawn(120, 90, QImage::Format_RGB32);
        QPainter painter(&drawn);
        QSvgRenderer(tempDir.read("a.svg")).render(&painter);
        const QImage expected = render::paintAnnotated(result, appearance);
        // The two are antialiased differently. A shift by a quarter of a pixel would change an edge by up to 64.
        double total = 0;
        int largest = 0;
        for (int i = 0; i < 120 * 90; ++i) {
            const int difference =
                std::abs(qGray(drawn.pixel(i % 120, i / 120)) - qGray(expected.pixel(i % 120, i / 120)));
            largest = std::max(largest, difference);
            total += difference;
        }
        QCOMPARE_LE(largest, 48);
        QCOMPARE_LT(total / (120 * 90), 0.5);
    }
};

OCELLUS_SUITE(display, DisplayTest);

} // namespace
} // namespace ocellus::test

#include "display_test.moc"
