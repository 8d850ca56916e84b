#include "tests/support/instrument_files.h"

#include "engine/base/error.h"
#include "tests/support/temp_dir.h"

#include <algorithm>

namespace ocellus::test {

std::vector<Frame> framesIn(const std::string& path, const PlaneSelection& planes)
{
    io::Inputs inputs(std::vector{path}, io::OpenErrorPolicy::Throw, planes);
    std::vector<Frame> frames(inputs.frameCount());
    for (int index = 0; index < inputs.frameCount(); ++index)
        frames[index] = inputs.read(index, allocateOnHeap);
    return frames;
}

QList<double> firstSamples(const std::vector<Frame>& frames)
{
    QList<double> samples;
    for (const Frame& frame : frames)
        samples << frame.image.at(0, 0);
    return samples;
}

QList<double> firstRow(const Frame& frame)
{
    const auto [width, height, channels] = frame.image.shape();
    QList<double> samples;
    for (int i = 0; i < width * channels; ++i)
        samples << frame.image.at(i / channels, 0, i % channels);
    return samples;
}

QList<double> timesOf(const std::vector<Frame>& frames)
{
    QList<double> times;
    for (const Frame& frame : frames)
        times << frame.time;
    return times;
}

qsizetype firstMisreadLength(const TempDir& tempDir, const QByteArray& whole, qsizetype step)
{
    const auto pixelsOf = [](const Frame& frame) { return bytesOf(frame.image); };
    const std::string wholePath = tempDir.write("whole", whole);
    const io::Inputs keepsDecodersRunning(std::vector{wholePath});
    const std::vector<Frame> expected = framesIn(wholePath);
    for (qsizetype length = 1; length < whole.size(); length += step) {
        try {
            if (!std::ranges::equal(framesIn(tempDir.write("part", whole.left(length))), expected, {}, pixelsOf,
                                    pixelsOf))
                return length;
        } catch (const Error&) {
            continue;
        }
    }
    return -1;
}

DicomBuilder::DicomBuilder(qint16 value)
{
    set(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.2").set(0x0010'0010, "PN", "PATIENT^NAME");
    set(0x0020'000E, "UI", "1.2.3").set(0x0028'0004, "CS", "MONOCHROME2");
    setShort(0x0028'0002, 1).setShort(0x0028'0010, 1).setShort(0x0028'0011, 2);
    setShort(0x0028'0100, 16).setShort(0x0028'0101, 16).setShort(0x0028'0102, 15).setShort(0x0028'0103, 1);
    set(0x7FE0'0010, "OW", packed(value, value));
}

DicomBuilder& DicomBuilder::set(quint32 tag, const QByteArray& type, const QByteArray& value)
{
    elements_[tag] = element(tag, type, value);
    return *this;
}

DicomBuilder& DicomBuilder::placeAt(double z)
{
    set(0x0020'0032, "DS", "0\\0\\" + QByteArray::number(z)).set(0x0020'0037, "DS", R"(1\0\0\0\1\0)");
    return set(0x0028'0030, "DS", "0.25\\0.5");
}

DicomBuilder& DicomBuilder::setFragments(const QByteArray& syntax, const QList<QByteArray>& fragments)
{
    syntax_ = syntax;
    QByteArray& pixels = elements_[0x7FE0'0010] = QByteArray::fromHex("e07f1000 4f420000 ffffffff") + item({});
    for (const QByteArray& fragment : fragments)
        pixels += item(fragment);
    pixels += QByteArray::fromHex("feffdde0 00000000");
    return *this;
}

QByteArray DicomBuilder::element(quint32 tag, const QByteArray& type, QByteArray value)
{
    const bool isLong = type.startsWith('O') || type == "SQ";
    if (value.size() % 2 != 0)
        value += isLong || type == "UI" ? '\0' : ' ';
    return packed<quint16, quint16>(tag >> 16U, tag & 0xFFFFU) + type +
           (isLong ? packed<quint16, quint32>(0, value.size()) : packed<quint16>(value.size())) + value;
}

QByteArray DicomBuilder::item(const QByteArray& content)
{
    return packed<quint32, quint32>(0xE000FFFE, content.size()) + content;
}

QByteArray DicomBuilder::dataSet() const
{
    return elements_.values().join();
}

QByteArray DicomBuilder::bytes() const
{
    const QByteArray meta = element(0x0002'0010, "UI", syntax_);
    return QByteArray(128, '\0') + "DICM" + element(0x0002'0000, "UL", packed<quint32>(meta.size())) + meta + dataSet();
}

} // namespace ocellus::test
