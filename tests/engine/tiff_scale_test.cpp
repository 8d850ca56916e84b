#include "engine/io/inputs.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/tiff_builder.h"

#include <QtEndian>
#include <tiff.h>

namespace ocellus::test {
namespace {

class TiffScaleTest : public QObject {
    Q_OBJECT

    using Fields = TiffBuilder::Fields;

    const TiffBuilder tiff_;

    /// In micrometres, as "x y z"; empty for none.
    static QString sizeOf(const TiffBuilder& file, int frame = 0)
    {
        const TempDir tempDir;
        io::Inputs inputs(std::vector{tempDir.write("a.tif", file.bytes())});
        const std::optional<PixelSize> size = inputs.read(frame, allocateOnHeap).pixelSize;
        if (!size)
            return inputs.isCalibrated() ? "only other frames have one" : "";
        return QString("%1 %2").arg(size->x).arg(size->y) + (size->z ? QString(" %1").arg(*size->z) : "");
    }

    static QString sizeOf(const Fields& first, int pages = 1, int frame = 0)
    {
        TiffBuilder file;
        for (int page = 0; page < pages; ++page)
            file.addPage(512, 1, QByteArray(512, 0), page == 0 ? first : Fields());
        return sizeOf(file, frame);
    }

    Fields resolution(double x, double y, quint16 unit) const
    {
        return {{TIFFTAG_XRESOLUTION, tiff_.rational(qRound(x * 1000), 1000)},
                {TIFFTAG_YRESOLUTION, tiff_.rational(qRound(y * 1000), 1000)},
                {TIFFTAG_RESOLUTIONUNIT, tiff_.shorts({unit})}};
    }

    Fields imageJ(const QByteArray& lines, double x = 2, double y = 2, quint16 unit = RESUNIT_NONE) const
    {
        Fields fields = resolution(x, y, unit);
        fields[TIFFTAG_IMAGEDESCRIPTION] = TiffBuilder::text("ImageJ=1.53t\n" + lines);
        return fields;
    }

    static Fields tagged(quint16 tag, const QByteArray& text) { return {{tag, TiffBuilder::text(text)}}; }

private Q_SLOTS:
    void imageJSpacingDefaultsToOne()
    {
        QCOMPARE(sizeOf(imageJ("images=2\nslices=2\nunit=mm\n"), 2, 1), "500 500 1000");
        QCOMPARE(sizeOf(imageJ("images=2\nunit=mm\nzunit=nm\n"), 2), "500 500 0.001");
        QCOMPARE(sizeOf(imageJ("images=2\nslices=2\nunit=um\nspacing=-3\n"), 2), "0.5 0.5 3");
        QCOMPARE(sizeOf(imageJ("images=2\nframes=2\nunit=um\n"), 2), "0.5 0.5");
        QCOMPARE(sizeOf(imageJ("images=2\nslices=2\nunit=um\nzunit=pixel\n"), 2), "0.5 0.5");
        // As Ocellus writes a stack whose spacing it does not know.
        QCOMPARE(sizeOf(imageJ("unit=micron\n"), 2), "0.5 0.5");
    }

    void eachAxisHasItsOwnUnit()
    {
        QCOMPARE(sizeOf(imageJ("unit=nm\nyunit=\\u00B5m\n", 0.005, 4)), "0.2 0.25");
        QCOMPARE(sizeOf(imageJ("unit=um\nyunit=sec\n")), "");
        QCOMPARE(sizeOf(imageJ("unit=pixel\n", 500, 500, RESUNIT_CENTIMETER)), "");
        QCOMPARE(sizeOf(imageJ("unit=um\n", 500, 500, RESUNIT_CENTIMETER)), "20 20");
        Fields turned = imageJ("unit=um\n", 2, 4);
        turned[TIFFTAG_ORIENTATION] = tiff_.shorts({ORIENTATION_RIGHTTOP});
        QCOMPARE(sizeOf(turned), "0.25 0.5");
    }

    void unitsHaveManySpellings()
    {
        const QList<std::pair<QString, QByteArrayList>> spellings{
            {"1 1", {"micron", "Microns", "micrometer", "micrometres", "\\u00B5m", "\\u03bcm", "\u00B5m", "\xB5m"}},
            {"0.0001 0.0001", {"\\u00C5", "\\u212B", "A", "Angstrom"}},
            {"0.001 0.001", {"nanometer", "nm\r"}},
            {"1000 1000", {"millimeter", "Millimetres"}},
            {"25400 25400", {"inches"}},
            {"1e+09 1e+09", {"km"}}};
        for (const auto& [size, units] : spellings) {
            for (const QByteArray& unit : units)
                QCOMPARE(sizeOf(imageJ("unit=" + unit + "\n", 1, 1)), size);
        }
    }

    void screenOrPrintResolutionIsIgnored()
    {
        for (const double perCentimetre :
             {1.0, 28.0, 28.346, 28.35, 37.0, 37.79, 37.8, 38.0, 43.31, 59.06, 72.0, 118.0, 118.11, 236.22, 472.44})
            QCOMPARE(sizeOf(resolution(perCentimetre, perCentimetre, RESUNIT_CENTIMETER)), "");
        QCOMPARE(sizeOf(resolution(300, 300, RESUNIT_INCH)), "");
        QCOMPARE(sizeOf(imageJ("unit=inch\n", 300, 300, RESUNIT_INCH)), "");
        QCOMPARE(sizeOf(imageJ("unit=inch\n", 96.012, 96.012, RESUNIT_INCH)), "");
        QCOMPARE(sizeOf(imageJ("unit=cm\n", 28.35, 28.35, RESUNIT_CENTIMETER)), "");
    }

    void otherResolutionGivesPixelSize()
    {
        QCOMPARE(sizeOf(resolution(20'000, 40'000, RESUNIT_CENTIMETER), 2, 1), "0.5 0.25");
        QCOMPARE(sizeOf(resolution(100, 100, RESUNIT_CENTIMETER)), "100 100");
        QCOMPARE(sizeOf(resolution(4, 4, 5)), "0.25 0.25");
        QCOMPARE(sizeOf(imageJ("unit=inch\n", 254, 254, RESUNIT_INCH)), "100 100");
        QCOMPARE(sizeOf(imageJ("unit=cm\n", 1, 1, RESUNIT_CENTIMETER)), "10000 10000");
        QCOMPARE(sizeOf(imageJ("unit=mm\n", 100, 100)), "10 10");
    }

    void readsElectronMicroscopePixelSize()
    {
        QCOMPARE(sizeOf(tagged(34682, "[EScan]\r\nPixelWidth=9e-9\r\n\r\n[Scan]\r\nPixelWidth=2.5e-008\r\n"
                                      "PixelHeight=5e-008\r\n")),
                 "0.025 0.05");
        QCOMPARE(sizeOf(tagged(34682, "[Scan]\r\nPixelWidth=\r\n")), "");
        const QByteArray display = "0\r\nAP_PIXEL_SIZE\r\nPixel Size = 50.00 nm\r\n";
        QCOMPARE(sizeOf(tagged(34118, display + "AP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 1.250 \xB5m\r\n")),
                 "1.25 1.25");
        QCOMPARE(sizeOf(tagged(34118, display)), "0.1 0.1");
        QCOMPARE(sizeOf(tagged(34118, display + "DP_IMAGE_STORE\r\nStore resolution = 2048 * 1536\r\n")),
                 "0.025 0.025");
    }

    void readsMetaMorphPixelSizeIfEnabled()
    {
        for (const quint32 isOn : {1U, 0U}) {
            TiffBuilder file;
            const quint32 width = file.append(file.rational(650, 1).bytes);
            const quint32 unit = file.append(file.longs({3}).bytes + QByteArray("nm", 3));
            file.addPage(1, 1, "ab",
                         {{33628, {TIFF_LONG, 4, file.longs({3, isOn, 4, width, 5, width, 6, unit}).bytes}},
                          {33629, {TIFF_RATIONAL, 2, file.longs({3, 2, 0, 0, 0, 0}).bytes.repeated(2)}}});
            QCOMPARE(sizeOf(file, 1), isOn ? "0.65 0.65 1.5" : "");

            const auto property = [](const char* name, const char* value) {
                return QString(R"(<prop id="spatial-calibration-%1" value="%2"/>)").arg(name, value).toUtf8();
            };
            const QByteArray xml = "<MetaData>" + property("x", "0.3") + property("y", "0.4") +
                                   property("units", "um") + property("state", isOn ? "on" : "off");
            QCOMPARE(sizeOf(tagged(TIFFTAG_IMAGEDESCRIPTION, xml)), isOn ? "0.3 0.4" : "");
        }
    }

    void readsLsmAndAperioPixelSize()
    {
        QByteArray info = tiff_.longs({0x0400494C, 64, 512, 1, 2, 1, 1}).bytes.leftJustified(64, '\0');
        for (const auto& [offset, metres] : {std::pair(40, 1e-7), {48, 2e-7}, {56, 3e-6}})
            qToLittleEndian(metres, info.data() + offset);
        QCOMPARE(sizeOf({{34412, {TIFF_BYTE, 64, info}}}, 2, 1), "0.1 0.2 3");
        QCOMPARE(sizeOf(tagged(TIFFTAG_IMAGEDESCRIPTION, "Aperio Image Library\n512x1|AppMag = 20|MPP = 0.4990|a = b")),
                 "0.499 0.499");
    }

    void eachOmeImageHasItsOwnPixelSize()
    {
        const auto image = [](const char* size, const char* page, const char* file) {
            return QString(R"(<Image><Pixels PhysicalSizeX="%1"><TiffData IFD="%2"><UUID FileName="%3">urn:%3</UUID>)"
                           "</TiffData></Pixels></Image>")
                .arg(size, page, file)
                .toUtf8();
        };
        const QByteArray images = image("7", "0", "b.tif") + image("0.5", "0", "a.tif") + image("0.1", "1", "a.tif");
        const Fields byName = tagged(TIFFTAG_IMAGEDESCRIPTION, "<OME>" + images + "</OME>");
        QCOMPARE(sizeOf(byName, 2, 0), "0.5 0.5");
        QCOMPARE(sizeOf(byName, 2, 1), "0.1 0.1");
        QCOMPARE(sizeOf(tagged(TIFFTAG_IMAGEDESCRIPTION, R"(<OME UUID="urn:b.tif">)" + images + "</OME>")), "7 7");
    }
};

OCELLUS_SUITE(tiff_scale, TiffScaleTest);

} // namespace
} // namespace ocellus::test

#include "tiff_scale_test.moc"
