#include "engine/batch/batch.h"
#include "engine/io/inputs.h"
#include "engine/runtime/stream_source.h"
#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"
#include "tests/support/temp_dir.h"
#include "tests/support/tiff_builder.h"
#include "ui/render/annotate.h"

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

/// A disc of radius 12 at (x, 30) in channel 0, and at half the brightness in channel 1.
Image discAt(double x, int channel = 0)
{
    return generateImage({100, 60}, SampleType::UInt8, [=](int px, int py, int) {
        return 10 + (channel == 0 ? 200 : 100) * std::clamp(12.5 - std::hypot(px - x, py - 30), 0.0, 1.0);
    });
}

std::string writeStack(const TempDir& tempDir, const QString& name, const std::vector<Image>& pages,
                       const QByteArray& description, quint32 perMicrometre = 2)
{
    TiffBuilder tiff;
    for (const Image& page : pages) {
        tiff.addPage(page.shape().width, page.shape().height,
                     {reinterpret_cast<const char*>(page.bytes().data()), std::ssize(page.bytes())},
                     {{270, TiffBuilder::text(description)},
                      {282, tiff.rational(perMicrometre, 1)},
                      {283, tiff.rational(perMicrometre, 1)},
                      {296, tiff.shorts({1})}});
    }
    return tempDir.write(name, tiff.bytes());
}

/// Two channels, two slices and three time points, half a second apart. The disc of slice 0 moves 6 px each time, and
/// that of slice 1 moves 2 px.
std::string writeHyperstack(const TempDir& tempDir)
{
    std::vector<Image> pages;
    for (int page = 0; page < 12; ++page) {
        const int time = page / 4;
        pages.push_back(discAt(30 + time * (page / 2 % 2 == 0 ? 6 : 2), page % 2));
    }
    return writeStack(tempDir, "hyper.tif", pages,
                      "ImageJ=1.53\nimages=12\nchannels=2\nslices=2\nframes=3\nunit=um\nfinterval=500\ntunit=ms\n");
}

void runOnFiles(const std::vector<std::string>& paths, const QString& steps, const batch::Outputs& outputs,
                const analysis::MeasurementSettings& settings = {})
{
    const auto inputs = std::make_shared<io::Inputs>(paths);
    batch::runBatch(executor(), {.inputs = inputs,
                                 .frames = {0, inputs->frameCount()},
                                 .pipeline = steps.isEmpty() ? Pipeline() : pipelineOf(steps),
                                 .outputs = outputs,
                                 .measurementSettings = settings});
}

QList<int> roundedTenths(const QList<double>& numbers)
{
    QList<int> tenths;
    for (const double number : numbers)
        tenths << qRound(10 * number);
    return tenths;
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
        QCOMPARE(valuesOf(path, {}), QList({0, 2, 4, 6, 8, 10}));
        QCOMPARE(io::Inputs(std::vector{path}).read(4, allocateOnHeap).image.at(0, 0, 1), 9);
        VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {2}); }), "it has no channel 2: the last is 1");
    }

    void eachSliceIsTrackedOverTimeAndEachChannelMeasured()
    {
        const TempDir tempDir;
        runOnFiles({writeHyperstack(tempDir)}, "circles | track",
                   {.results = tempDir.path("rows.csv"), .tracks = tempDir.path("tracks.csv")});
        QCOMPARE(roundedTenths(CsvTable(tempDir.read("tracks.csv")).numbers("speed")), QList({60, 20}));
        const CsvTable rows(tempDir.read("rows.csv"));
        QCOMPARE(rows.numbers("time"), QList({0.0, 0.0, 0.5, 0.5, 1.0, 1.0}));
        QCOMPARE_LT(std::abs(rows.numbers("mean_c0").at(0) - 207) + std::abs(rows.numbers("mean_c1").at(0) - 108.5), 3);
    }

    void csvGainsTheColumnsOfLaterChannels()
    {
        const TempDir tempDir;
        runOnFiles({tempDir.write(allowedFileName("a,\n.png"), discAt(30)), writeHyperstack(tempDir)}, "circles",
                   {.results = tempDir.path("rows.csv")});
        const QByteArray text = tempDir.read("rows.csv");
        QVERIFY(text.left(text.indexOf('\n')).endsWith(",mean_c0,mean_c1"));
        QCOMPARE(text.count(','), 8 * text.left(text.indexOf('\n')).count(',') + 1);
    }

    void savingKeepsAxesIntervalAndColours()
    {
        const TempDir tempDir;
        runOnFiles({writeHyperstack(tempDir)}, "threshold", {.pixels = tempDir.path("out.tif")});
        const Frame last = io::Inputs(std::vector{tempDir.path("out.tif")}).read(5, allocateOnHeap);
        QCOMPARE(QList({last.series->times, last.series->slices, last.image.shape().channels}), QList({3, 2, 2}));
        QVERIFY(last.time == 1 && last.pixelSize.value().x == 0.5 && last.image.at(34, 30, 1) == 255);

        const std::string coloured = tempDir.writeNumberedPages(
            "a.tif", 3,
            ome(R"(DimensionOrder="XYCZT" SizeC="3")",
                R"(<Channel Name="DAPI" Color="65535"/><Channel Color="-16776961"/><Channel Color="16711935"/>)"));
        QCOMPARE(io::Inputs(std::vector{coloured}).sources().at(0).series.all.channels.at(0).name, "DAPI");
        runOnFiles({coloured}, "", {.pixels = tempDir.path("b.tif")});
        const Frame again = io::Inputs(std::vector{tempDir.path("b.tif")}).read(0, allocateOnHeap);
        QVERIFY(!again.isColour() && again.series->channels.at(0).colour == 0x0000FFU &&
                again.series->channels.at(1).colour == 0xFF0000U);
    }

    void compositeAddsTheShownChannels()
    {
        const TempDir tempDir;
        const Frame frame = io::Inputs(std::vector{writeHyperstack(tempDir)}).read(0, allocateOnHeap);
        Appearance appearance;
        QCOMPARE(render::paintPlain({frame, frame.image}, appearance).pixel(30, 30), qRgb(255, 255, 255));
        appearance.channels = {{0, {.isShown = false}}, {1, {0xFF0000, DisplayRange{0, 220}}}};
        QCOMPARE(render::paintPlain({frame, frame.image}, appearance).pixel(30, 30), qRgb(128, 0, 0));
    }

    void omeImagesAreSeparateSeries()
    {
        const TempDir tempDir;
        const QString image =
            R"(<Image><Pixels DimensionOrder="XYCZT" SizeT="2" TimeIncrement="%1" PhysicalSizeX="%1"><TiffData IFD="%2" PlaneCount="2"/></Pixels></Image>)";
        const std::string path =
            tempDir.writeNumberedPages("a.tif", 4, "<OME>" + image.arg(3).arg(0) + image.arg(5).arg(2) + "</OME>");
        QCOMPARE(valuesOf(path, {.series = 1}), QList({2, 3}));
        const Frame last = io::Inputs(std::vector{path}).read(3, allocateOnHeap);
        QVERIFY(last.source == path + "#1" && last.sequenceStart() == 2 && last.time == 5 &&
                last.pixelSize.value().x == 5);
        runOnFiles({path}, "", {.pixels = tempDir.path("{name}.npy")});
        QCOMPARE(tempDir.names(), QStringList({"a-s0.npy", "a-s1.npy", "a.tif"}));
        VERIFY_CONTAINS(errorOf([&] { runOnFiles({path}, "project", {}); }), "Choose one with --series");
        VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {.series = 2}); }), "it has no series 2");
    }

    void lengthsAndRulersHoldForEachFile()
    {
        const TempDir tempDir;
        const QByteArray inMicrometres = "ImageJ=1.53\nunit=um\n";
        const std::vector paths{writeStack(tempDir, "a.tif", {discAt(30)}, inMicrometres, 2),
                                writeStack(tempDir, "b.tif", {discAt(30)}, inMicrometres, 4),
                                tempDir.write("c.png", discAt(30))};
        runOnFiles({paths[0], paths[1]}, "circles min-radius=2um max-radius=4um",
                   {.results = tempDir.path("rows.csv")});
        QCOMPARE(roundedTenths(CsvTable(tempDir.read("rows.csv")).numbers("radius_um")), QList({30}));
        VERIFY_CONTAINS(errorOf([&] { runOnFiles(paths, "circles min-radius=2um", {}); }), "c.png\" has none");

        // The ruler overrides its own file, and serves the one that has no size.
        runOnFiles(paths, "circles", {.results = tempDir.path("rows.csv")}, {.calibrations = {{{paths[0]}, 2}}});
        QCOMPARE(roundedTenths(CsvTable(tempDir.read("rows.csv")).numbers("radius_um")), QList({240, 30, 240}));
    }

    void sequenceEndsWithItsFolder()
    {
        const TempDir first;
        const TempDir second;
        const io::Inputs inputs(std::vector{first.write("a.png", discAt(30)), first.write("b.png", discAt(30)),
                                            second.write("c.png", discAt(30))});
        QCOMPARE(QList({inputs.sourceOf(1).sequenceStart, inputs.sourceOf(2).sequenceStart}), QList({0, 2}));
    }

    void wideNumbersPassThroughUnchanged()
    {
        const TempDir tempDir;
        for (const auto& [type, value] : {std::pair(SampleType::UInt32, 16'777'217.0),
                                          {SampleType::Int32, -2'147'483'647.0},
                                          {SampleType::Float64, 1e9 + 0.25},
                                          {SampleType::Int16, -7}}) {
            Image image({40, 30}, type);
            withSampleType(type, [&, number = value]<typename Sample>(Sample) {
                std::ranges::fill(image.samples<Sample>(), static_cast<Sample>(number));
            });
            for (const QString name : {"out.tif", "out.npy"}) {
                runOnFiles({tempDir.write("in.tif", image)}, "circles", {.pixels = tempDir.path(name)});
                QCOMPARE(tempDir.readImage(name).exactlyAt(3, 4, 0), value);
            }
            QCOMPARE(tempDir.readImage("out.tif").type(), type);
            runOnFiles({tempDir.path("in.tif")}, "median", {.pixels = tempDir.path("out.tif")});
            QCOMPARE(tempDir.readImage("out.tif").at(3, 4), static_cast<float>(value));
        }
    }

    void unlabelledLastChannelIsData()
    {
        const TempDir tempDir;
        TiffBuilder tiff;
        tiff.addPage(1, 1, "\1\2\3\4",
                     {{258, tiff.shorts({8, 8, 8, 8})}, {277, tiff.shorts({4})}, {338, tiff.shorts({0, 0, 0})}});
        const std::string path = tempDir.write("a.tif", tiff.bytes());
        QCOMPARE(tempDir.readImage("a.tif").at(0, 0, 3), 4);
        QCOMPARE(valuesOf(path, {.channel = 2}), QList({3}));
    }

    void sourceNeedNotKnowItsLength()
    {
        int made = 0;
        const auto camera = std::make_shared<runtime::StreamSource>([&made](const Allocator& /*allocate*/) {
            return made < 20 ? std::optional(Frame{discAt(20 + made++)}) : std::nullopt;
        });
        QList<double> positions;
        QVERIFY(executor().run({.source = camera,
                                .frames = {0, camera->frameCount()},
                                .pipeline = pipelineOf("circles"),
                                .onFrame = [&](const FrameResult& result) {
                                    positions << result.detections.tables.at(0).centres().at(0).x - result.frame.index;
                                }}));
        QCOMPARE(roundedTenths(positions), QList<int>(20, 200));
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

    void omeGivesOpticsAndStagePosition()
    {
        const TempDir tempDir;
        const QString description = R"(<OME><Instrument><Objective ID="a" LensNA="0.3"/>
            <Objective ID="b" LensNA="1.2" Immersion="Water"/></Instrument>
            <Image><ObjectiveSettings ID="b"/><Pixels DimensionOrder="XYCZT" SizeC="2">
            <Channel EmissionWavelength="0.52" EmissionWavelengthUnit="µm"/>
            <Channel EmissionWavelength="610" AcquisitionMode="SpinningDiskConfocal"/><TiffData/>
            <Plane PositionX="1.5" PositionXUnit="mm" PositionY="-20"/></Pixels></Image></OME>)";
        const Frame frame =
            io::Inputs(std::vector{tempDir.writeNumberedPages("a.tif", 2, description)}).read(0, allocateOnHeap);
        const Acquisition& stated = frame.series->acquisition;
        QVERIFY(stated.optics == std::vector<Optics>({{1.2, 520, 1.333, false}, {1.2, 610, 1.333, true}}));
        QVERIFY(stated.stagePosition == (std::array{1500.0, -20.0}));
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
            VERIFY_CONTAINS(errorOf([&] { valuesOf(path, {1}); }), "it has no channel");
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
