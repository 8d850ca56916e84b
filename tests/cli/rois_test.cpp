#include "tests/cli/fixture.h"
#include "tests/support/suite.h"
#include "tests/support/tiff_builder.h"

#include <QDir>
#include <QtEndian>

#include <cmath>

namespace ocellus::test {
namespace {

/// The offsets are those of ImageJ's RoiDecoder.
class RoisTest : public CommandLineFixture {
    Q_OBJECT

    static constexpr quint16 descriptionTag = 270, orientationTag = 274;

    /// Each page has a disc at (30, 20) of its stored pixels.
    void writeStack(const QString& name, int pages, const TiffBuilder::Fields& fields = {}) const
    {
        QByteArray pixels;
        for (int y = 0; y < 64; ++y) {
            for (int x = 0; x < 96; ++x)
                pixels += static_cast<char>(20 + 100 * std::clamp(12.5 - std::hypot(x - 30, y - 20), 0.0, 1.0));
        }
        TiffBuilder file;
        for (int page = 0; page < pages; ++page)
            file.addPage(96, 64, pixels, fields);
        tempDir().write(name, file.bytes());
    }

    void writeImageJ(const QString& name, int pages, const QByteArray& axes) const
    {
        writeStack(name, pages, {{descriptionTag, TiffBuilder::text("ImageJ=1.53t\n" + axes)}});
    }

    /// The zip is not compressed, so its ROIs can be found by their magic bytes.
    QByteArrayList roisOf(const QString& arguments) const
    {
        const QString report = cli("run --quiet --rois r.zip " + arguments + " --step circles").report;
        if (report != "exit 0: ")
            qWarning() << report;
        const QByteArray zip = tempDir().read("r.zip");
        QFile::remove(tempDir().folder() + "/r.zip");
        QByteArrayList rois;
        for (qsizetype at = zip.indexOf("Iout"); at >= 0; at = zip.indexOf("Iout", at + 1))
            rois << zip.mid(at);
        return rois;
    }

    /// Each as "INDEX/C,Z,T".
    QString positionsOf(const QString& arguments) const
    {
        QStringList positions;
        for (const QByteArray& roi : roisOf(arguments)) {
            const auto at = [&](int offset) { return qFromBigEndian<qint32>(roi.data() + offset); };
            positions << QString("%1/%2,%3,%4").arg(at(56)).arg(at(68)).arg(at(72)).arg(at(76));
        }
        return positions.join(' ');
    }

    /// Each as "GROUP NAME".
    QStringList namesOf(const QString& arguments) const
    {
        QStringList names;
        for (const QByteArray& roi : roisOf(arguments)) {
            QString name;
            for (int i = 0; i < qFromBigEndian<qint32>(roi.data() + 84); ++i)
                name += QChar(qFromBigEndian<quint16>(roi.data() + 128 + 2 * i));
            names << QString("%1 %2").arg(int{roi[94]}).arg(name);
        }
        return names;
    }

private Q_SLOTS:
    void hyperstackRoisHaveChannelSliceAndTime()
    {
        writeImageJ("h.tif", 12, "images=12\nchannels=2\nslices=3\nframes=2\n");
        // ImageJ shows an ROI of channel 0 on every channel.
        QCOMPARE(positionsOf("h.tif --frames 2:4"), "0/0,3,1 0/0,1,2");
        QCOMPARE(positionsOf("h.tif --channel 1 --time 1"), "0/2,1,2 0/2,2,2 0/2,3,2");
    }

    void plainStackRoisHaveSliceIndex()
    {
        writeImageJ("t.tif", 3, "images=3\nframes=3\n");
        writeImageJ("c.tif", 2, "images=2\nchannels=2\n");
        writeStack("pages.tif", 2);
        writeStack("one.tif", 1);
        QCOMPARE(positionsOf("t.tif"), "1/0,0,0 2/0,0,0 3/0,0,0");
        QCOMPARE(positionsOf("t.tif --time 2"), "3/0,0,0");
        QCOMPARE(positionsOf("c.tif c.tif --channel 1"), "2/0,0,0 2/0,0,0");
        QCOMPARE(positionsOf("pages.tif --frames 0:1"), "1/0,0,0");
        QCOMPARE(positionsOf("one.tif"), "0/0,0,0");
        QCOMPARE(positionsOf("one.tif one.tif"), "1/0,0,0 2/0,0,0");
    }

    void roisUseStoredPixelsInEveryOrientation()
    {
        QString files;
        for (quint16 code = 1; code <= 8; ++code) {
            writeStack(QString("%1.tif").arg(code), 1, {{orientationTag, TiffBuilder().shorts({code})}});
            files += QString(" %1.tif").arg(code);
        }
        const QByteArrayList rois = roisOf(files);
        QCOMPARE(rois.size(), 8);
        for (const QByteArray& roi : rois) {
            const auto at = [&](int offset) { return qFromBigEndian<float>(roi.data() + offset); };
            VERIFY_NEAR(at(18) + at(26) / 2, 30.5, 0.1);
            VERIFY_NEAR(at(22) + at(30) / 2, 20.5, 0.1);
        }
    }

    void roisOfDifferentStacksDifferInNameAndGroup()
    {
        QVERIFY(QDir(tempDir().folder()).mkdir("more"));
        for (const char* name : {"größe.tif", "more/größe.tif"})
            writeStack(name, 2);
        QCOMPARE(namesOf("größe.tif"), QStringList({"0 frame0-circle1", "0 frame1-circle1"}));
        QCOMPARE(namesOf("größe.tif more/größe.tif --frames 1:3"),
                 QStringList({"1 größe-frame1-circle1", "2 größe(2)-frame2-circle1"}));
    }

    void mergedShardsGiveTheSameSet()
    {
        writeImageJ("h.tif", 4, "images=4\nchannels=2\nframes=2\n");
        writeStack("turned.tif", 2, {{orientationTag, TiffBuilder().shorts({6})}});
        const QString run = "run h.tif turned.tif --quiet --step circles ";
        QCOMPARE(cli(run + "--rois whole.zip").report, "exit 0: ");
        QCOMPARE(cli(run + "--shard 0/2 --results 0.json").report, "exit 0: ");
        QCOMPARE(cli(run + "--shard 1/2 --results 1.json").report, "exit 0: ");
        QCOMPARE(cli("merge 0.json 1.json --rois merged.zip").report, "exit 0: ");
        QCOMPARE(tempDir().read("whole.zip").count("Iout"), 4);
        QCOMPARE(tempDir().read("merged.zip"), tempDir().read("whole.zip"));
    }
};

OCELLUS_SUITE(rois, RoisTest);

} // namespace
} // namespace ocellus::test

#include "rois_test.moc"
