#pragma once

#include <QByteArray>
#include <QList>
#include <QMap>

namespace ocellus::test {

/// Lays out a classic TIFF byte by byte, so that tests can write what libtiff would not.
class TiffBuilder {
public:
    struct Field {
        quint16 type = 4;
        quint32 count = 1;
        QByteArray bytes; ///< May be more than `count` values
    };
    using Fields = QMap<quint16, Field>;

    explicit TiffBuilder(bool isBigEndian = false);

    Field shorts(const QList<quint16>& values) const;
    Field longs(const QList<quint32>& values) const;
    Field rational(quint32 numerator, quint32 denominator) const;
    static Field text(const QByteArray& text);

    /// Returns the data's offset in the file.
    quint32 append(const QByteArray& data);

    /// Adds a page with one strip of 8-bit grey, unless `fields` say otherwise; or one tile, if they give a tile width.
    /// `data` may extend past the page's own pixels. Returns the offset of the page's directory (IFD).
    quint32 addPage(int width, int height, const QByteArray& data, const Fields& fields = {}, bool isInChain = true);

    const QByteArray& bytes() const { return bytes_; }

private:
    QByteArray encoded(quint32 value, int bytes) const;

    bool isBigEndian_;
    QByteArray bytes_;
    qsizetype lastLink_ = 4;
};

} // namespace ocellus::test
