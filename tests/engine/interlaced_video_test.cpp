#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

/// A disc that moves `step` pixels per field, beside a patch of static lines one pixel high.
Image sceneAtField(int field, int step, int channels = 1)
{
    return generateImage({192, 96, channels}, SampleType::UInt8, [=](int x, int y, int c) {
        if (y >= 80 && x < 64)
            return 100.0 + 80 * (y % 2);
        const double cover = std::clamp(18.5 - std::hypot(x - 24 - step * field, y - 32), 0.0, 1.0);
        return 200 - (c == 2 ? 30 : 150) * cover;
    });
}

std::vector<Image> wovenFrames(int step, bool isTopFirst, int channels = 1)
{
    std::vector<Image> frames(3);
    for (int n = 0; n < std::ssize(frames); ++n) {
        const std::array fields{sceneAtField(2 * n, step, channels), sceneAtField(2 * n + 1, step, channels)};
        frames[n] = generateImage(fields[0].shape(), SampleType::UInt8, [&](int x, int y, int c) {
            return fields.at((y + (isTopFirst ? 0 : 1)) % 2).at(x, y, c);
        });
    }
    return frames;
}

int countWrongSamples(const Image& actual, const Image& expected)
{
    constexpr float maxError = 50;
    int count = 0;
    for (int i = 0; i < 192 * 96; ++i) {
        for (int c = 0; c < expected.shape().channels; ++c)
            count += std::abs(actual.at(i % 192, i / 192, c) - expected.at(i % 192, i / 192, c)) > maxError ? 1 : 0;
    }
    return count;
}

/// Writes the bits of one H.264 NAL unit.
class NalUnit {
public:
    explicit NalUnit(int header) { put(8, header); }

    NalUnit& put(int count, unsigned value)
    {
        for (int bit = count - 1; bit >= 0; --bit, ++size_) {
            bytes_.append(size_ % 8 == 0 ? 1 : 0, '\0');
            bytes_.back() = static_cast<char>(bytes_.back() | (value >> bit & 1) << (7 - size_ % 8));
        }
        return *this;
    }

    NalUnit& putGolomb(std::initializer_list<unsigned> values)
    {
        for (const unsigned value : values)
            put(2 * std::bit_width(value + 1) - 1, value + 1);
        return *this;
    }

    /// A macroblock of raw samples, all of one grey.
    void putPlainBlock(int level)
    {
        putGolomb({25});
        bytes_ += QByteArray(256, static_cast<char>(level)) + QByteArray(128, '\x80');
        size_ = 8 * bytes_.size();
    }

    QByteArray finish() { return QByteArray::fromHex("00000001") + put(1, 1).bytes_; }

private:
    QByteArray bytes_;
    qint64 size_ = 0;
};

/// 16×32 pixels, with each field as a picture of its own. Frame n has the luma 16 + 20 n.
QByteArray fieldCodedStream(int frames)
{
    QByteArray stream = NalUnit(0x67)
                            .put(8, 77)
                            .put(16, 30)
                            .putGolomb({0, 0, 0, 4, 2})
                            .put(1, 0)
                            .putGolomb({0, 0})
                            .put(5, 0b00100)
                            .finish();
    stream += NalUnit(0x68)
                  .putGolomb({0, 0})
                  .put(2, 0)
                  .putGolomb({0, 0, 0})
                  .put(3, 0)
                  .putGolomb({0, 0, 0})
                  .put(3, 0)
                  .finish();
    for (int field = 0; field < 2 * frames; ++field) {
        const bool isIdr = field == 0;
        NalUnit slice(isIdr ? 0x65 : 0x61);
        slice.putGolomb({0, 7, 0}).put(4, field / 2).put(1, 1).put(1, field % 2);
        if (isIdr)
            slice.putGolomb({0});
        slice.put(8, field).put(isIdr ? 2 : 1, 0).putGolomb({0}).putPlainBlock(16 + 20 * (field / 2));
        stream += (isIdr ? QByteArray() : NalUnit(0x09).put(3, 0).finish()) + slice.finish();
    }
    return stream;
}

class InterlacedVideoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void frameShowsOnlyItsFirstField_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("channels");
        const QString coding = "-flags +ildct+ilme ";
        QTest::newRow("H.264") << "-vf setfield=tff " + coding + "-pix_fmt yuv420p -crf 8 a.mp4" << 1;
        QTest::newRow("bottom first") << "-vf setfield=bff " + coding + "-c:v mpeg2video -q:v 1 a.ts" << 1;
        QTest::newRow("colour") << "-vf setfield=tff,scale=interl=1 " + coding + "-pix_fmt yuv420p -crf 8 a.mp4" << 3;
        QTest::newRow("packed") << "-vf setfield=bff -field_order bb -c:v rawvideo -pix_fmt uyvy422 a.mov" << 3;
        QTest::newRow("marked by the container") << "-vf setfield=tff -field_order tt -c:v huffyuv a.mkv" << 1;
    }

    void frameShowsOnlyItsFirstField()
    {
        QFETCH(const QString, arguments);
        QFETCH(const int, channels);
        const TempDir tempDir;
        for (const int step : {3, 24}) {
            const std::vector frames = wovenFrames(step, arguments.contains("tff"), channels);
            QVERIFY(encode(tempDir, frames, channels == 1 ? "gray" : "rgb24", arguments));
            io::Inputs video(std::vector{tempDir.path(arguments.section(' ', -1))});
            QCOMPARE(video.frameCount(), 3);
            for (const int index : {2, 0, 1}) {
                const Image expected = sceneAtField(2 * index, step, channels);
                QCOMPARE_LT(countWrongSamples(video.read(index, allocateOnHeap).image, expected),
                            countWrongSamples(frames[index], expected) / 4);
            }
        }
    }

    void progressiveContentFlaggedInterlacedIsUnchanged()
    {
        const TempDir tempDir;
        const std::vector scenes{sceneAtField(0, 24), sceneAtField(1, 24)};
        const std::vector noise{randomImage({192, 96}, SampleType::UInt8),
                                randomImage({192, 96}, SampleType::UInt8, 2)};
        for (const std::vector<Image>& frames : {scenes, noise}) {
            QVERIFY(encode(tempDir, frames, "gray", "-vf setfield=tff -field_order tt -c:v ffv1 a.mkv"));
            QCOMPARE(relativeError(tempDir.readImage("a.mkv"), frames[0]), 0);
        }
    }

    void fieldOfHevcIsAFrameOfFullHeight()
    {
        const TempDir tempDir;
        QVERIFY(encode(
            tempDir, wovenFrames(24, true), "gray",
            "-vf setfield=tff,separatefields -c:v libx265 -x265-params log-level=0:interlace=tff:lossless=1 a.mp4"));
        for (const int field : {2, 3}) {
            const Image frame = tempDir.readImage("a.mp4", field);
            QCOMPARE(frame.shape().height, 96);
            for (int y = field % 2; y < 96; y += 2)
                QCOMPARE(relativeError(frame.cropped({0, y, 192, y + 1}),
                                       sceneAtField(field, 24).cropped({0, y, 192, y + 1})),
                         0);
        }
    }

    void twoPacketsOfOneFieldEachAreOneFrame()
    {
        const TempDir tempDir;
        tempDir.write("a.h264", fieldCodedStream(10));
        for (const QString name : {"a.mp4", "a.mkv", "a.ts"}) {
            QVERIFY(ffmpeg(tempDir, "-fflags +genpts -r 50 -i a.h264 -c copy " + name));
            io::Inputs video(std::vector{tempDir.path(name)});
            QCOMPARE(video.frameCount(), 10);
            for (const int index : {9, 3, 4})
                VERIFY_NEAR(video.read(index, allocateOnHeap).image.at(8, 8), 20 * index * 255 / 219.0, 1);
        }
    }
};

OCELLUS_SUITE(interlaced_video, InterlacedVideoTest);

} // namespace
} // namespace ocellus::test

#include "interlaced_video_test.moc"
