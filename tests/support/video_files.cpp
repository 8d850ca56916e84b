#include "tests/support/video_files.h"

#include "tests/support/system.h"

namespace ocellus::test {

bool ffmpeg(const TempDir& tempDir, const QString& arguments)
{
    return runTool(tempDir.folder(), "ffmpeg", ("-v error -y " + arguments).split(' ', Qt::SkipEmptyParts)).has_value();
}

bool encode(const TempDir& tempDir, const std::vector<Image>& frames, const QString& format, const QString& arguments,
            const QString& rate)
{
    QByteArray raw;
    for (const Image& frame : frames)
        raw += bytesOf(frame);
    tempDir.write("raw", raw);
    const Shape shape = frames.front().shape();
    const QString input = QString("-f rawvideo -pix_fmt %1 -s %2x%3 -r %4 -i raw ");
    return ffmpeg(tempDir, input.arg(format).arg(shape.width).arg(shape.height).arg(rate) + arguments);
}

QByteArray bytesOf(const Image& image)
{
    return {reinterpret_cast<const char*>(image.bytes().data()), std::ssize(image.bytes())};
}

QByteArray littleEndianBytes(int size, std::initializer_list<std::int64_t> numbers)
{
    QByteArray bytes;
    for (const std::int64_t number : numbers) {
        for (int i = 0; i < size; ++i)
            bytes += static_cast<char>(number >> (8 * i));
    }
    return bytes;
}

QByteArray riffChunk(const char* type, const QByteArray& data)
{
    return type + littleEndianBytes(4, {data.size()}) + data + QByteArray(data.size() % 2, '\0');
}

} // namespace ocellus::test
