#include "tests/support/temp_dir.h"

#include "engine/io/image_writer.h"
#include "engine/io/inputs.h"
#include "engine/io/tiff/tiff_file.h"
#include "tests/support/system.h"

#include <QDir>
#include <QFile>

namespace ocellus::test {

TempDir::TempDir() : folder_(QDir::tempPath() + allowedFileName("/ocellus 5% größe: 日本 XXXXXX")) {}

std::string TempDir::write(const QString& name, const QByteArray& bytes) const
{
    platform::StagedFile file(path(name));
    file.append(bytes.toStdString());
    file.commit();
    return path(name);
}

std::string TempDir::write(const QString& name, const Image& image) const
{
    return write(name, std::vector{image});
}

std::string TempDir::write(const QString& name, const std::vector<Image>& frames) const
{
    const io::ImagePurpose use =
        name.endsWith(".jpg") || name.endsWith(".mp4") ? io::ImagePurpose::Display : io::ImagePurpose::Analysis;
    const auto writer = io::openImageWriter(path(name), use, {static_cast<int>(frames.size()), 30});
    for (const Image& image : frames)
        writer->write({.frame = {image}, .image = image});
    writer->close()->commit();
    return path(name);
}

std::string TempDir::writeNumberedPages(const QString& name, int pages, const QString& description) const
{
    io::TiffFile file(path(name), "w");
    file.set(TIFFTAG_IMAGEDESCRIPTION, description.toUtf8().constData());
    for (std::uint8_t page = 0; page < static_cast<std::uint8_t>(pages); ++page) {
        for (const std::uint32_t tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC})
            file.set(tag, 1);
        file.set(TIFFTAG_BITSPERSAMPLE, 8);
        file.require(TIFFWriteRawStrip(file.handle(), 0, &page, 1) == 1 && TIFFWriteDirectory(file.handle()) == 1);
    }
    return path(name);
}

QByteArray TempDir::read(const QString& name) const
{
    return readFile(folder_.filePath(name));
}

Image TempDir::readImage(const QString& name, int frame) const
{
    return io::Inputs(std::vector{path(name)}).read(frame, allocateOnHeap).image;
}

QStringList TempDir::names() const
{
    return QDir(folder()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace ocellus::test
