#include "engine/io/video/yuv.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <cmath>
#include <random>

namespace ocellus::test {
namespace {

class YuvTest : public QObject {
    Q_OBJECT

    struct RandomPlanes {
        RandomPlanes(Size size, Size subsampling) : planes{size, subsampling}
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

        Size stepOf(int plane) const { return plane == 0 ? Size{1, 1} : planes.subsampling; }

        /// Bilinear, at the centre of a pixel.
        double at(int plane, int x, int y) const
        {
            const auto placeOf = [](int pixel, int step, int total) {
                return std::clamp((pixel + 0.5) / step - 0.5, 0.0, ceilDiv(total, step) - 1.0);
            };
            const double u = placeOf(x, stepOf(plane).width, planes.size.width);
            const double v = placeOf(y, stepOf(plane).height, planes.size.height);
            const auto inRow = [&](double number) {
                const std::uint8_t* row = planes.row(plane, static_cast<int>(number));
                return std::lerp(row[static_cast<int>(u)], row[static_cast<int>(std::ceil(u))], u - std::floor(u));
            };
            return std::lerp(inRow(v), inRow(std::ceil(v)), v - std::floor(v));
        }

        std::array<std::vector<std::uint8_t>, 3> bytes;
        io::YuvPlanes planes;
    };

    /// From the equations of BT.709, in the studio range.
    static double largestErrorOf(const RandomPlanes& yuv)
    {
        const Image rgb = io::rgbOf(yuv.planes, {});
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
