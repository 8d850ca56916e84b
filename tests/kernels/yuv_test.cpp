#include "engine/io/video/yuv.h"
#include "engine/opencl/tuning.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <cmath>
#include <random>

namespace ocellus::test {
namespace {

class YuvTest : public QObject {
    Q_OBJECT

    struct RandomPlanes {
        RandomPlanes(Size size, Size subsampling) : planes{{size, subsampling}}
        {
            std::minstd_rand random(size.width);
            for (int plane = 0; plane < 3; ++plane) {
                const Size step = stepOf(plane);
                planes.strides.at(plane) = ceilDiv(size.width, step.width);
                bytes.at(plane).resize(planes.strides.at(plane) * ceilDiv(size.height, step.height));
                std::ranges::generate(bytes.at(plane), [&] { return static_cast<std::uint8_t>(random()); });
                planes.data.at(plane) = bytes.at(plane).data();
            }
        }

        Size stepOf(int plane) const { return plane == 0 ? Size{1, 1} : planes.format.subsampling; }

        /// Bilinear, at the centre of a pixel.
        double at(int plane, int x, int y) const
        {
            const auto placeOf = [](int pixel, int step, int total) {
                return std::clamp((pixel + 0.5) / step - 0.5, 0.0, ceilDiv(total, step) - 1.0);
            };
            const double u = placeOf(x, stepOf(plane).width, planes.format.size.width);
            const double v = placeOf(y, stepOf(plane).height, planes.format.size.height);
            const auto inRow = [&](double number) {
                const std::uint8_t* row = planes.row(plane, static_cast<int>(number));
                return std::lerp(row[static_cast<int>(u)], row[static_cast<int>(std::ceil(u))], u - std::floor(u));
            };
            return std::lerp(inRow(v), inRow(std::ceil(v)), v - std::floor(v));
        }

        std::array<std::vector<std::uint8_t>, 3> bytes;
        YuvImage planes;
    };

    /// From the equations of BT.709, in the studio range.
    static double largestErrorOf(const RandomPlanes& yuv)
    {
        const Image rgb = io::rgbOf(yuv.planes);
        double error = 0;
        for (int i = 0; i < static_cast<int>(rgb.shape().pixels()); ++i) {
            const auto [y, x] = std::div(i, rgb.shape().width);
            const double luma = (yuv.at(0, x, y) - 16) / 219;
            const double blue = luma + 1.8556 * (yuv.at(1, x, y) - 128) / 224;
            const double red = luma + 1.5748 * (yuv.at(2, x, y) - 128) / 224;
            for (int channel = 0; const double exact : {red, (luma - 0.2126 * red - 0.0722 * blue) / 0.7152, blue})
                error = std::max(error, std::abs(rgb.at(x, y, channel++) - 255 * std::clamp(exact, 0.0, 1.0)));
        }
        return error;
    }

private Q_SLOTS:
    void decodingRoundsOnce()
    {
        for (const Size size : {Size{1, 1}, Size{2, 3}, Size{67, 131}, Size{64, 6}}) {
            for (const Size subsampling : {Size{2, 2}, Size{2, 1}, Size{1, 1}}) {
                RandomPlanes yuv(size, subsampling);
                QCOMPARE_LE(largestErrorOf(yuv), 0.501);
                for (const int plane : {1, 2})
                    std::fill_n(yuv.bytes.at(plane).begin(), yuv.bytes.at(plane).size() / 2, 128);
                QCOMPARE_LE(largestErrorOf(yuv), 0.501);
            }
        }
    }

    void kernelGivesTheSameBytesAsTheHost()
    {
        struct OneFrame : FrameSource {
            std::shared_ptr<YuvImage> yuv;
            int frameCount() const override { return 1; }
            Frame read(int /*index*/, const Allocator& /*allocate*/) override
            {
                return {.image = Image::withoutPixels(
                            {{yuv->format.size.width, yuv->format.size.height, 3}, SampleType::UInt8}),
                        .yuv = yuv};
            }
        };
        const bool isOnDevice =
            opencl::Tuning(executor().device()).parametersFor("common/yuv.cl").at("PIXELS_BELOW") > 1;
        for (const YuvFormat& format :
             {YuvFormat{{1, 1}}, YuvFormat{{67, 13}}, YuvFormat{{34, 6}, {2, 1}, {0.299F, 0.114F, true}},
              YuvFormat{{5, 9}, {1, 1}}}) {
            RandomPlanes random(format.size, format.subsampling);
            random.planes.format = format;
            const auto source = std::make_shared<OneFrame>();
            source->yuv = std::make_shared<YuvImage>(random.planes);
            FrameResult got;
            QStringList spans;
            executor().run({.source = source,
                            .frames = {0, 1},
                            .pipeline = pipelineOf("channel take=blue"),
                            .wantsPixels = true,
                            .onFrame = [&](const FrameResult& result) { got = result; },
                            .onSpans =
                                [&](std::span<const Span> all) {
                                    for (const Span& span : all)
                                        spans << QString::fromUtf8(span.name);
                                }});
            QCOMPARE(spans.contains("convertYuv"), isOnDevice);
            QCOMPARE(relativeError(got.frame.image, io::rgbOf(random.planes)), 0);
            QCOMPARE(relativeError(got.image, got.frame.image.channel(2)), 0);
        }
    }

    void everyGreyGetsItsExactLuma()
    {
        const RandomPlanes yuv({256, 2}, {2, 2});
        io::convertToYuv(generateImage({256, 2, 3}, SampleType::UInt8, [](int x, int, int) { return x; }), yuv.planes);
        for (int level = 0; level < 256; ++level)
            QCOMPARE(yuv.planes.row(0, 0)[level], std::lround(16 + level * 219.0 / 255));
    }

    void encodingGivesTheCodesOfTheColourBars()
    {
        // Red, with blue in the last columns and white in the last rows. The odd sizes are padded.
        const Image rgb = generateImage({35, 7, 3}, SampleType::UInt8, [](int x, int y, int channel) {
            return y >= 5 || channel == (x >= 33 ? 2 : 0) ? 255 : 0;
        });
        const RandomPlanes yuv({36, 8}, {2, 2});
        io::convertToYuv(rgb, yuv.planes);
        const auto codesAt = [&](int x, int y) {
            return QList<int>{yuv.planes.row(0, y)[x], yuv.planes.row(1, y / 2)[x / 2],
                              yuv.planes.row(2, y / 2)[x / 2]};
        };
        QCOMPARE(codesAt(31, 3), QList({63, 102, 240}));
        QCOMPARE(codesAt(35, 0), QList({32, 240, 118}));
        QCOMPARE(codesAt(35, 7), QList({235, 128, 128}));
        QCOMPARE(codesAt(32, 0), QList({63, 171, 179})); // Half red and half blue
    }
};

OCELLUS_SUITE(yuv, YuvTest);

} // namespace
} // namespace ocellus::test

#include "yuv_test.moc"
