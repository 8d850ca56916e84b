#include "tests/support/files.h"

#include "engine/io/inputs.h"
#include "engine/io/picture_writer.h"
#include "engine/io/tiff_file.h"

#include <QDir>
#include <QFile>

namespace ocellus::test {

Scratch::Scratch() : folder_(QDir::tempPath() + "/ocellus 5% größe: XXXXXX") {}

std::string Scratch::write(const QString& name, const QByteArray& bytes) const
{
    StagedFile file(path(name));
    file.append(bytes.toStdString());
    file.commit();
    return path(name);
}

std::string Scratch::write(const QString& name, const Image& picture) const
{
    return write(name, std::vector{picture});
}

std::string Scratch::write(const QString& name, const std::vector<Image>& frames) const
{
    const PictureUse use = name.endsWith(".jpg") || name.endsWith(".mp4") ? PictureUse::Shown : PictureUse::Measured;
    const auto writer = openPictureWriter(path(name), use, {static_cast<int>(frames.size()), 30});
    for (const Image& picture : frames)
        writer->write({.frame = {picture}, .picture = picture});
    writer->close()->commit();
    return path(name);
}

std::string Scratch::writeNumberedPages(const QString& name, int pages, const QString& description) const
{
    TiffFile file(path(name), "w");
    file.set(TIFFTAG_IMAGEDESCRIPTION, description.toUtf8().constData());
    for (std::uint8_t page = 0; page < static_cast<std::uint8_t>(pages); ++page) {
        for (const std::uint32_t tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC})
            file.set(tag, 1);
        file.set(TIFFTAG_BITSPERSAMPLE, 8);
        file.require(TIFFWriteRawStrip(file.handle(), 0, &page, 1) == 1 && TIFFWriteDirectory(file.handle()) == 1);
    }
    return path(name);
}

QByteArray Scratch::read(const QString& name) const
{
    return readFile(folder_.filePath(name));
}

Image Scratch::readPicture(const QString& name, int frame) const
{
    return Inputs(std::vector{path(name)}).read(frame, allocateOnHeap).image;
}

QStringList Scratch::names() const
{
    return QDir(folder()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace ocellus::test
