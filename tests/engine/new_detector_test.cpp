#include "engine/batch/batch.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/io/byte_reader.h"
#include "engine/opencl/recorder.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "ui/render/batch_renderer.h"
#include "ui/render/picking.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <list>

namespace ocellus::test {
namespace {

// A detector that the rest of Ocellus has never heard of: the square around an image's bright pixels.

struct BrightBox {
    float x, y, side, fill;
};

constexpr Field boxCorners{.name = "corners", .role = Role::Vertices, .type = ColumnType::FloatList};
constexpr std::array boxFields{fields::x, fields::y, Field{"side", Role::Size, Dimension::Length},
                               Field{"fill", Role::Score}, boxCorners};
constexpr Schema boxSchema{{"boxes", "box", 0xFF0000}, ShapeKind::Polygon, boxFields};

Table boxTableOf(std::span<const BrightBox> boxes)
{
    Table table = Table::of(boxSchema, boxes);
    std::ranges::transform(boxes, table.edit<std::vector<float>>(boxCorners).begin(), [](const BrightBox& box) {
        const float half = box.side / 2;
        return std::vector{box.x - half, box.y - half, box.x + half, box.y - half,
                           box.x + half, box.y + half, box.x - half, box.y + half};
    });
    return table;
}

opencl::DeviceImage recordBox(opencl::Recorder& recorder, const Settings& /*settings*/,
                              const opencl::DeviceImage& input)
{
    opencl::Program program = recorder.program("common/list.cl", {opencl::sampleDefine(input.type)});
    program.text = R"(
        kernel void findBox(global const SAMPLE* image, int2 size, global uint* counts, global float4* boxes, List list) {
            int2 low = size, high = -1;
            int count = 0;
            for (int i = 0; i < size.x * size.y; ++i) {
                const int2 pixel = (int2)(i % size.x, i / size.x);
                if (image[i] > 128)
                    low = min(low, pixel), high = max(high, pixel), ++count;
            }
            const float side = high.x - low.x + 1;
            if (count > 0)
                boxes[counts[list.x]++] = (float4)(convert_float2(low + high) / 2, side, count / (side * side));
        })";
    const auto boxes = recorder.list<BrightBox>(1);
    recorder.launch(program, "findBox", {}, input, input.shape.size(), recorder.counts(), boxes);
    recorder.readBack(boxes, [](std::span<const BrightBox> found, Detections& detections) {
        detections.tables.push_back(boxTableOf(found));
    });
    return input;
}

Step boxStep(ops::ReferenceResult (*reference)(const Settings&, const Image&) = nullptr)
{
    static std::list<ops::Operation> operations;
    return {&operations
                 .emplace_back(ops::Operation{
                     {.name = "box", .label = "Box", .role = OperationInfo::Role::Detector, .schema = &boxSchema},
                     recordBox,
                     reference,
                     [](const Settings&, Shape) { return ops::Footprint{.needsFullImage = true}; }})
                 .info};
}

/// A square of side 11 around (20 + 3 × frame, 30).
Image movingSquare(int frame)
{
    return generateImage({80, 60}, SampleType::UInt8, [frame](int x, int y, int) {
        return std::max(std::abs(x - 20 - 3 * frame), std::abs(y - 30)) <= 5 ? 200 : 0;
    });
}

/// Numbers each pixel, beyond what a float could hold.
opencl::DeviceImage recordLabels(opencl::Recorder& recorder, const Settings& /*settings*/,
                                 const opencl::DeviceImage& input)
{
    opencl::Program program = recorder.program("common/list.cl");
    program.text = "kernel void number(global uint* labels, int count) { for (int i = 0; i < count; ++i) labels[i] = "
                   "0xF0000001 + i; }";
    const opencl::DeviceImage labels = recorder.image(input.shape, SampleType::UInt32);
    recorder.launch(program, "number", {}, labels, static_cast<int>(input.shape.pixels()));
    return labels;
}

class NewDetectorTest : public QObject {
    Q_OBJECT

    static batch::Batch batchOf(const TempDir& tempDir, Pipeline pipeline, batch::Outputs outputs)
    {
        const std::string path = tempDir.write("in.tif", {movingSquare(0), movingSquare(1), movingSquare(2)});
        return {.inputs = std::make_shared<io::Inputs>(std::vector{path}),
                .frames = {0, 3},
                .pipeline = std::move(pipeline),
                .outputs = std::move(outputs),
                .measurementSettings = {.pixelSize = Length{0.5}, .frameRate = 10},
                .renderer = render::batchRenderer};
    }

private Q_SLOTS:
    void isExportedTrackedAndSummarised()
    {
        const TempDir tempDir;
        const Pipeline pipeline{stepOf("crop x=4 y=2"), boxStep(), stepOf("track")};
        QVERIFY(batch::runBatch(executor(), batchOf(tempDir, pipeline,
                                                    {.results = tempDir.path("rows.csv"),
                                                     .summary = tempDir.path("summary.csv"),
                                                     .tracks = tempDir.path("tracks.csv"),
                                                     .rois = tempDir.path("rois.zip")})));
        const CsvTable rows(tempDir.read("rows.csv"));
        QCOMPARE(rows.column("kind"), QStringList({"box", "box", "box"}));
        QCOMPARE(rows.numbers("x"), QList({20.0, 23.0, 26.0}));
        QCOMPARE(rows.numbers("side_um"), QList({5.5, 5.5, 5.5}));
        QCOMPARE(rows.numbers("brightness"), QList({200.0, 200.0, 200.0}));
        QCOMPARE(rows.numbers("track"), QList({1.0, 1.0, 1.0}));

        const CsvTable tracks(tempDir.read("tracks.csv"));
        QCOMPARE(tracks.numbers("side") + tracks.numbers("speed"), QList({5.5, 15.0}));
        const CsvTable summary(tempDir.read("summary.csv"));
        QCOMPARE(summary.column("measure") + summary.column("count") + summary.column("mean"),
                 QStringList({"side", "1", "5.5"}));

        // The zip is not compressed. A polygon is type 0, and the box's left edge is at 15.
        const std::string zip = tempDir.read("rois.zip").toStdString();
        const std::string_view roi = std::string_view(zip).substr(zip.find("Iout"));
        QVERIFY(zip.find("frame0-box1-track1.roi") != std::string::npos);
        QCOMPARE(QList({io::bigEndian(roi, 6, 1), io::bigEndian(roi, 16, 2), io::bigEndian(roi, 10, 2)}),
                 QList({0U, 4U, 15U}));
    }

    void isDrawnAndPicked()
    {
        const FrameResult result = runOnDevice(boxStep(), movingSquare(0));
        const QImage drawn = render::paintAnnotated(result);
        QVERIFY(qRed(drawn.pixel(20, 24)) > 150 && qGreen(drawn.pixel(20, 24)) < 60);
        QCOMPARE(drawn.pixel(20, 30), qRgb(200, 200, 200));
        const render::ViewTransform view{.shape = result.image.shape()};
        QVERIFY(render::detectionAt({26, 33}, result.detections, view, {}) == render::DetectionIndex({&boxSchema, 0}));
        QVERIFY(!render::detectionAt({60, 33}, result.detections, view, {}));
    }

    void isVerifiedColumnByColumn()
    {
        const auto outcomeWith = [](auto reference) {
            const auto source = std::make_shared<runtime::MemoryFrameSource>(std::vector{movingSquare(0)});
            return verify::verify(executor(), {source, {0, 1}, {boxStep(reference)}}).value().at(0).outcome;
        };
        QCOMPARE(outcomeWith([](const Settings&, const Image&) {
                     return ops::ReferenceResult{{}, {{boxTableOf(std::array{BrightBox{20, 30, 11, 1}})}}};
                 }),
                 verify::StepVerdict::Outcome::Agrees);
        QCOMPARE(outcomeWith([](const Settings&, const Image&) {
                     return ops::ReferenceResult{{}, {{boxTableOf(std::array{BrightBox{20, 30, 11, 0.9F}})}}};
                 }),
                 verify::StepVerdict::Outcome::Differs);
    }

    void twoStepsOfOneKindCanBeToldApart()
    {
        const TempDir tempDir;
        QVERIFY(batch::runBatch(executor(), batchOf(tempDir, {boxStep(), stepOf("invert"), boxStep()},
                                                    {.results = tempDir.path("rows.json")})));
        const QJsonArray boxes = QJsonDocument::fromJson(tempDir.read("rows.json"))["frames"][0]["boxes"].toArray();
        QCOMPARE(boxes.size(), 2);
        QCOMPARE(QList({boxes[0]["step"].toInt(), boxes[0]["side"].toInt(), boxes[1]["step"].toInt(),
                        boxes[1]["side"].toInt()}),
                 QList({1, 11, 3, 80}));
        QCOMPARE(boxes[0]["corners"][2][0].toDouble(), 25.5);
    }

    void labelImageKeepsEveryNumber()
    {
        static const ops::Operation labelling{{.name = "labels"}, recordLabels};
        const TempDir tempDir;
        QVERIFY(
            batch::runBatch(executor(), batchOf(tempDir, {{&labelling.info}}, {.pixels = tempDir.path("labels.tif")})));
        const Image labels = tempDir.readImage("labels.tif", 2);
        QCOMPARE(labels.type(), SampleType::UInt32);
        QCOMPARE(labels.samples<std::uint32_t>()[82], 0xF0000053);
    }
};

OCELLUS_SUITE(new_detector, NewDetectorTest);

} // namespace

} // namespace ocellus::test

#include "new_detector_test.moc"
