#include "tests/support/tiff_builder.h"

#include <tiff.h>

namespace ocellus::test {

TiffBuilder::TiffBuilder(bool isBigEndian) : isBigEndian_(isBigEndian), bytes_(isBigEndian ? "MM" : "II")
{
    bytes_ += encoded(TIFF_VERSION_CLASSIC, 2) + encoded(0, 4);
}

QByteArray TiffBuilder::encoded(quint32 value, int bytes) const
{
    QByteArray result;
    for (int i = 0; i < bytes; ++i)
        result.insert(isBigEndian_ ? 0 : i, static_cast<char>(value >> (8 * i)));
    return result;
}

TiffBuilder::Field TiffBuilder::shorts(const QList<quint16>& values) const
{
    Field field{TIFF_SHORT, static_cast<quint32>(values.size())};
    for (const quint16 value : values)
        field.bytes += encoded(value, 2);
    return field;
}

TiffBuilder::Field TiffBuilder::longs(const QList<quint32>& values) const
{
    Field field{TIFF_LONG, static_cast<quint32>(values.size())};
    for (const quint32 value : values)
        field.bytes += encoded(value, 4);
    return field;
}

TiffBuilder::Field TiffBuilder::rational(quint32 numerator, quint32 denominator) const
{
    return {TIFF_RATIONAL, 1, longs({numerator, denominator}).bytes};
}

TiffBuilder::Field TiffBuilder::text(const QByteArray& text)
{
    return {TIFF_ASCII, static_cast<quint32>(text.size() + 1), text + '\0'};
}

quint32 TiffBuilder::append(const QByteArray& data)
{
    const auto offset = static_cast<quint32>(bytes_.size());
    bytes_ += data + QByteArray(data.size() % 2, '\0');
    return offset;
}

quint32 TiffBuilder::addPage(int width, int height, const QByteArray& data, const Fields& fields, bool isInChain)
{
    const bool isTiled = fields.contains(TIFFTAG_TILEWIDTH);
    Fields all{{TIFFTAG_IMAGEWIDTH, longs({static_cast<quint32>(width)})},
               {TIFFTAG_IMAGELENGTH, longs({static_cast<quint32>(height)})},
               {TIFFTAG_BITSPERSAMPLE, shorts({8})},
               {TIFFTAG_PHOTOMETRIC, shorts({PHOTOMETRIC_MINISBLACK})}};
    all[isTiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS] = longs({append(data)});
    all[isTiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS] = longs({static_cast<quint32>(data.size())});
    all.insert(fields);

    QByteArray directory = encoded(all.size(), 2);
    for (const auto& [tag, field] : all.asKeyValueRange()) {
        directory += encoded(tag, 2) + encoded(field.type, 2) + encoded(field.count, 4);
        directory += field.bytes.size() > 4 ? encoded(append(field.bytes), 4) : field.bytes.leftJustified(4, '\0');
    }
    const quint32 offset = append(directory + encoded(0, 4));
    if (isInChain) {
        bytes_.replace(lastLink_, 4, encoded(offset, 4));
        lastLink_ = bytes_.size() - 4;
    }
    return offset;
}

} // namespace ocellus::test
