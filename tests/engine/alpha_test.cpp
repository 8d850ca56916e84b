#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

bool liesInAlphaDisc(int x, int y)
{
    return std::hypot(x - 16, y - 10) < 7;
}

/// An opaque disc of `foreground`, on transparent pixels with the values of `hidden`.
QByteArray discOnTransparency(int foreground, const std::function<int(int x, int y)>& hidden)
{
    return bytesOf(generateImage({32, 28, 4}, SampleType::UInt8, [&](int x, int y, int c) {
        if (c == 3)
            return liesInAlphaDisc(x, y) ? 255 : 0;
        return liesInAlphaDisc(x, y) ? foreground : hidden(x, y);
    }));
}

Image discOnBackground(int channels, int foreground, int background, SampleType type = SampleType::UInt8)
{
    return generateImage({32, 28, channels}, type,
                         [=](int x, int y, int) { return liesInAlphaDisc(x, y) ? foreground : background; });
}

class AlphaTest : public QObject {
    Q_OBJECT

    /// Encodes the pixels with ffmpeg and reads them back. Empty if ffmpeg fails.
    Image throughFile(const QByteArray& rgba, const QString& arguments) const
    {
        tempDir_.write("raw", rgba);
        if (!ffmpeg(tempDir_, "-f rawvideo -pix_fmt rgba -s 32x28 -i raw " + arguments))
            return {};
        return tempDir_.readImage(arguments.section(' ', -1));
    }

    TempDir tempDir_;

private Q_SLOTS:
    void alphaOnlyDrawingIsVisible()
    {
        const QByteArray black = discOnTransparency(0, [](int, int) { return 0; });
        for (const char* arguments :
             {"a.png", "-lossless 1 a.webp", "a.bmp", "a.pam", "-c:v qtrle a.mov",
              "-vf split[a][b];[a]palettegen=transparency_color=black[p];[b][p]paletteuse a.png"})
            QVERIFY2(relativeError(throughFile(black, arguments), discOnBackground(3, 0, 255)) == 0, arguments);
        QCOMPARE(relativeError(throughFile(black, "-pix_fmt ya8 a.png"), discOnBackground(1, 0, 255)), 0);
        QCOMPARE_LT(relativeError(throughFile(black, "-pix_fmt rgba64be a.png"),
                                  discOnBackground(3, 0, 65535, SampleType::UInt16)),
                    0.005);
        const QByteArray white = discOnTransparency(255, [](int, int) { return 255; });
        QCOMPARE(relativeError(throughFile(white, "a.png"), discOnBackground(3, 255, 0)), 0);
    }

    void transparentColoursAreIgnored()
    {
        const QByteArray rgba = discOnTransparency(150, [](int x, int y) { return x * y * 37 % 256; });
        QCOMPARE(relativeError(throughFile(rgba, "a.png"), discOnBackground(3, 150, 0)), 0);
    }

    void uniformTransparentColourIsBackground()
    {
        const QByteArray rgba = discOnTransparency(150, [](int, int) { return 220; });
        QCOMPARE(relativeError(throughFile(rgba, "a.png"), discOnBackground(3, 150, 220)), 0);
    }

    void otherAlphaChangesNoValue()
    {
        const Image colour = randomImage({32, 28, 3}, SampleType::UInt8);
        const Image noise = randomImage({32, 28}, SampleType::UInt8, 2);
        for (const int level : {0, 128, 255, -1}) {
            const Image rgba = generateImage({32, 28, 4}, SampleType::UInt8, [&](int x, int y, int c) {
                const double alpha = level < 0 ? noise.at(x, y) : level;
                return c < 3 ? colour.at(x, y, c) : alpha;
            });
            QCOMPARE(relativeError(throughFile(bytesOf(rgba), "a.png"), colour), 0);
        }
    }
};

OCELLUS_SUITE(alpha, AlphaTest);

} // namespace
} // namespace ocellus::test

#include "alpha_test.moc"
