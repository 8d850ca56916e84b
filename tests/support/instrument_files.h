#pragma once

#include "engine/io/inputs.h"
#include "tests/support/video_files.h"

#include <QByteArray>
#include <QList>
#include <QMap>

namespace ocellus::test {

class TempDir;

/// The values' bytes, one after another, in this machine's order.
template <typename... Values>
QByteArray packed(Values... values)
{
    return (QByteArray(reinterpret_cast<const char*>(&values), sizeof values) + ... + QByteArray());
}

/// Every frame of the path.
std::vector<Frame> framesIn(const std::string& path, const PlaneSelection& planes = {});

/// The first sample of each frame, or the samples of one frame's first row.
QList<double> firstSamples(const std::vector<Frame>& frames);
QList<double> firstRow(const Frame& frame);

QList<double> timesOf(const std::vector<Frame>& frames);

/// The first length, in steps of `step`, at which the start of a file reads without an error and with other pixels than
/// the whole. -1 if there is none.
qsizetype firstMisreadLength(const TempDir& tempDir, const QByteArray& whole, qsizetype step);

/// Writes a DICOM image with explicit types, little-endian.
class DicomBuilder {
public:
    /// Two 16-bit pixels in one row, of a CT series, with a patient's name.
    explicit DicomBuilder(qint16 value = 0);

    DicomBuilder& set(quint32 tag, const QByteArray& type, const QByteArray& value);
    DicomBuilder& setShort(quint32 tag, quint16 value) { return set(tag, "US", packed(value)); }

    /// An axial slice at that height, with pixels 0.5 mm wide and 0.25 mm high.
    DicomBuilder& placeAt(double z);

    /// Encapsulated pixel data, in the transfer syntax `syntax`.
    DicomBuilder& setFragments(const QByteArray& syntax, const QList<QByteArray>& fragments);

    static QByteArray element(quint32 tag, const QByteArray& type, QByteArray value);
    static QByteArray item(const QByteArray& content);

    QByteArray dataSet() const;
    QByteArray bytes() const;

private:
    QByteArray syntax_ = "1.2.840.10008.1.2.1";
    QMap<quint32, QByteArray> elements_;
};

} // namespace ocellus::test
