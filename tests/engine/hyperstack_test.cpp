#include "engine/io/inputs.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <numeric>

namespace ocellus::test {
namespace {

/// The first sample of each frame.
QList<int> valuesOf(const std::string& path, const PlaneSelection& choice)
{
    io::Inputs inputs(std::vector{path}, io::OpenErrorPolicy::Throw, choice);
    QList<int> values;
    for (int index = 0; index < inputs.frameCount(); ++index)
        values << static_cast<int>(inputs.read(index, allocateOnHeap).image.at(0, 0));
    return values;
}

QString ome(const QString& attributes, const QString& content = {})
{
    return QString(
               R"(<?xml version="1.0" encoding="UTF-8"?><!-- note --><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)"
               R"(<Image Name="a &lt;Pixels&gt;"><Pixels %1>%2</Pixels></Image></OME>)")
        .arg(attributes, content);
}

class HyperstackTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void imageJChangesChannelsFastest()
    {
        const TempDir tempDir;
        const std::string path =
            tempDir.writeNumberedPages("a.tif", 12, "ImageJ=1.53\nimages=12\nchannels=2\nslices=3\nframes=2\n");
        QCOMPARE(valuesOf(path, {1, 1}), QList({7, 9, 11}));
        QCOMPARE(valuesOf(path, {.channel = 0}), QList({0, 2, 4, 6, 8, 10}));
        QCOMPARE(valuesOf(path, {}), QList({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
        VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {2}); }), "it has no channel 2: its channels run from 0 to 1");
    }

    void omeHasItsOwnOrderAndUnits()
    {
        const TempDir tempDir;
        const std::string path = tempDir.writeNumberedPages(
            "a.tif", 12,
            ome(R"(DimensionOrder="XYZTC" SizeC="2" SizeZ="3" SizeT="2" PhysicalSizeX="250" PhysicalSizeXUnit="nm" PhysicalSizeY="0.5" PhysicalSizeZ="2" PhysicalSizeZUnit="µm")",
                "<TiffData/>"));
        QCOMPARE(valuesOf(path, {1, 0}), QList({6, 7, 8}));
        QVERIFY(io::Inputs(std::vector{path}).read(0, allocateOnHeap).pixelSize == PixelSize({0.25, 0.5, 2}));
    }

    void omeMayPutPlanesOnAnyPage()
    {
        const TempDir tempDir;
        const QString size = R"(DimensionOrder="XYZCT" SizeC="2" SizeZ="2")";
        const QString runs =
            R"(<TiffData IFD="3"/><TiffData FirstZ="1" IFD="2"/><TiffData FirstC="1" IFD="0" PlaneCount="2"/>)";
        QCOMPARE(valuesOf(tempDir.writeNumberedPages("a.tif", 4, ome(size, runs)), {0}), QList({3, 2}));
    }

    void inconsistentDescriptionKeepsPageOrder()
    {
        const TempDir tempDir;
        for (const QString& description :
             {QString("ImageJ=1\nchannels=999999999\nslices=999999999\n"),
              ome(R"(DimensionOrder="XYZCT" SizeC="2" SizeZ="9")"), ome(R"(DimensionOrder="XYZZT" SizeC="2")"),
              ome(R"(DimensionOrder="XYZCT" SizeC="2")", R"(<TiffData IFD="7"/>)"), ome("").left(140)}) {
            const std::string path = tempDir.writeNumberedPages("a.tif", 2, description);
            QCOMPARE(valuesOf(path, {}), QList({0, 1}));
            VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {1}); }), "not a hyperstack");
        }
    }

    void axesOptionInterpretsNpyDimensions()
    {
        const TempDir tempDir;
        QByteArray numbers(12, 0);
        std::iota(numbers.begin(), numbers.end(), 0);
        const QByteArray header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2, 3)}\n";
        const std::string path = tempDir.write("a.npy", QByteArray("\x93NUMPY\1\0", 8) +
                                                            static_cast<char>(header.size()) + '\0' + header + numbers);
        QCOMPARE(valuesOf(path, {}), QList({0}));
        QCOMPARE(valuesOf(path, {.axes = "zyx"}), QList({0, 6}));
        QCOMPARE(valuesOf(path, {.axes = "YXZ"}), QList({0, 1, 2}));
        QCOMPARE(valuesOf(path, {.channel = 2, .axes = "yxc"}), QList({2}));
        QCOMPARE(io::Inputs(std::vector{path}, io::OpenErrorPolicy::Throw, {.axes = "xyc"})
                     .read(0, allocateOnHeap)
                     .image.at(1, 0, 2),
                 8);
        VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {.axes = "tzyx"}); }), "--axes names 4 axes, and it has 3");
        VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {.axes = "zzx"}); }), "--axes must hold y and x");
    }
};

OCELLUS_SUITE(hyperstack, HyperstackTest);

} // namespace
} // namespace ocellus::test

#include "hyperstack_test.moc"
