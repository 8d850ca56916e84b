#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

QByteArray aviPalette(const std::function<int(int index, int component)>& valueAt)
{
    QByteArray palette;
    for (int i = 0; i < 256; ++i)
        palette += littleEndianBytes(1, {valueAt(i, 0), valueAt(i, 1), valueAt(i, 2), 0});
    return palette;
}

/// An uncompressed 8-bit AVI of 16×8 pixels at 7 frames a second, whose `chunks` stand for `frames` frames.
QByteArray paletteAvi(const QByteArray& palette, const QByteArray& chunks, int frames, const QByteArray& name = {})
{
    const QByteArray stream =
        riffChunk("strh", "vidsDIB " + littleEndianBytes(4, {0, 0, 0, 1, 7, 0, frames, 0, 0, 0, 0, 0})) +
        riffChunk("strf", littleEndianBytes(4, {40, 16, 8, 0x80001, 0, 0, 0, 0, 256, 0}) + palette) +
        riffChunk("strn", name + '\0');
    const QByteArray header = riffChunk("avih", littleEndianBytes(4, {0, 0, 0, 0, frames, 0, 1, 0, 16, 8, 0, 0, 0, 0}));
    return riffChunk("RIFF", "AVI " + riffChunk("LIST", "hdrl" + header + riffChunk("LIST", "strl" + stream)) +
                                 riffChunk("LIST", "movi" + chunks));
}

/// Each frame is filled with one index. A negative one stands for a dropped frame.
QByteArray aviFrames(std::initializer_list<int> indices)
{
    QByteArray chunks;
    for (const int index : indices)
        chunks += riffChunk("00db", QByteArray(index < 0 ? 0 : 16 * 8, static_cast<char>(index)));
    return chunks;
}

class PaletteVideoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void greyComesBackExactlyAfterASeek()
    {
        const TempDir tempDir;
        std::vector<Image> frames(9);
        std::ranges::generate(frames, [seed = 0U]() mutable {
            return randomImage({32, 16}, SampleType::UInt8, ++seed);
        });
        for (const QString codec : {"rawvideo", "qtrle -g 4"}) {
            QVERIFY(encode(tempDir, frames, "gray", "-c:v " + codec + " a.mov"));
            for (const int index : {0, 6})
                QCOMPARE(relativeError(tempDir.readImage("a.mov", index), frames[index]), 0);
        }
    }

    void paletteDecidesBetweenRgbAndGrey()
    {
        const TempDir tempDir;
        tempDir.write("grey.avi", paletteAvi(aviPalette([](int i, int) { return 255 - i; }), aviFrames({1, 2, 3}), 3));
        QCOMPARE(tempDir.readImage("grey.avi", 2).shape().channels, 1);
        QCOMPARE(tempDir.readImage("grey.avi", 2).at(5, 5), 252);

        tempDir.write("bgr.avi", paletteAvi(aviPalette([](int i, int c) { return i * c; }), aviFrames({1, 2, 30}), 3));
        const Image rgb = generateImage({16, 8, 3}, SampleType::UInt8, [](int, int, int c) { return 60 - 30 * c; });
        QCOMPARE(relativeError(tempDir.readImage("bgr.avi", 2), rgb), 0);
    }

    void imageJsLookupTableIsForDisplayOnly()
    {
        const TempDir tempDir;
        const QByteArray invertedGreen = aviPalette([](int i, int c) { return c == 1 ? 255 - i : 0; });
        tempDir.write("a.avi", paletteAvi(invertedGreen, aviFrames({20, 180}), 2, "ImageJ AVI     "));
        QCOMPARE(tempDir.readImage("a.avi", 1).shape().channels, 1);
        QCOMPARE(tempDir.readImage("a.avi", 1).at(0, 0), 180);
    }

    void paletteChangeAppliesFromItsFrame()
    {
        const TempDir tempDir;
        const QByteArray change = riffChunk("00pc", littleEndianBytes(1, {9, 1, 0, 0, 70, 70, 70, 0}));
        tempDir.write("a.avi", paletteAvi(aviPalette([](int i, int) { return i; }),
                                          aviFrames({9, 9}) + change + aviFrames({9, 9}), 4));
        QCOMPARE(tempDir.readImage("a.avi", 3).at(0, 0), 70);
        QCOMPARE(tempDir.readImage("a.avi", 1).at(0, 0), 9);
    }

    void trailingDroppedFramesAreAccepted()
    {
        const TempDir tempDir;
        const QByteArray chunks = aviFrames({1, 2, -1, 3, -1, -1, -1, -1, -1, -1});
        io::Inputs video(
            std::vector{tempDir.write("a.avi", paletteAvi(aviPalette([](int i, int) { return i; }), chunks, 10))});
        QCOMPARE(video.frameCount(), 3);
        QCOMPARE(video.read(2, allocateOnHeap).time, 3.0 / 7);
    }
};

OCELLUS_SUITE(palette_video, PaletteVideoTest);

} // namespace
} // namespace ocellus::test

#include "palette_video_test.moc"
