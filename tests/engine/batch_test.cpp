#include "engine/batch/batch.h"
#include "engine/batch/report_method.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"
#include "ui/render/batch_renderer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {
namespace {

Image droplet()
{
    return samples::drawDroplets({90, 70}, std::vector<Circle>{{40, 35, 20}}, 1);
}

batch::Batch batchOver(const std::vector<std::string>& paths, batch::Outputs outputs,
                       Pipeline pipeline = {stepOf("circles")})
{
    const auto inputs = std::make_shared<io::Inputs>(paths);
    return {.inputs = inputs,
            .frames = {0, inputs->frameCount()},
            .pipeline = std::move(pipeline),
            .outputs = std::move(outputs),
            .renderer = render::batchRenderer};
}

/// The path of every value in the JSON, with all the items of a list taken as one.
void collectFields(const QJsonValue& json, const QString& path, QSet<QString>& fields)
{
    for (const QString& key : json.toObject().keys())
        collectFields(json[key], path + "/" + key, fields);
    for (const auto& item : json.toArray())
        collectFields(item, path, fields);
    fields.insert(path);
}

QSet<QString> fieldsOf(const QByteArray& json)
{
    QSet<QString> fields;
    collectFields(QJsonDocument::fromJson(json).object(), {}, fields);
    return fields;
}

class BatchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void writesEveryOutput()
    {
        const TempDir tempDir;
        const Pipeline pipeline{stepOf("gaussian sigma=1"), stepOf("circles")};
        const batch::Outputs outputs{tempDir.path("out.npy"), tempDir.path("{name}-{index}.png"),
                                     tempDir.path("out.json"), tempDir.path("trace.json")};
        QVERIFY(batch::runBatch(executor(),
                                batchOver({tempDir.write("in.tif", {droplet(), droplet()})}, outputs, pipeline)));
        QCOMPARE(tempDir.names(), QStringList({"in-0.png", "in-1.png", "in.tif", "out.json", "out.npy", "trace.json"}));

        const FrameResult expected = runOnDevice(pipeline, droplet());
        QCOMPARE(relativeError(tempDir.readImage("out.npy", 1), expected.image), 0);
        const QJsonValue frame = QJsonDocument::fromJson(tempDir.read("out.json"))["frames"][1];
        QCOMPARE(frame["index"].toInt(), 1);
        QCOMPARE(static_cast<float>(frame["circles"][0]["radius"].toDouble()),
                 shapesIn<Circle>(expected.detections).at(0).radius);
        QVERIFY(frame["lines"].isUndefined());

        const Image annotated = tempDir.readImage("in-1.png");
        QVERIFY(annotated.at(60, 35, 0) > 200 && annotated.at(60, 35, 2) < 40);
        QCOMPARE(annotated.at(5, 5, 2), std::round(expected.image.at(5, 5)));

        QSet<QString> lanes;
        for (const auto& event : QJsonDocument::fromJson(tempDir.read("trace.json"))["traceEvents"].toArray())
            lanes.insert(event.toObject().value("cat").toString());
        QCOMPARE(lanes, QSet<QString>({"", "decode", "upload", "compute", "download", "encode"}));
    }

    void resultsKeepEveryFieldOfVersion1()
    {
        const TempDir tempDir;
        const Image image = generateImage({120, 90}, SampleType::UInt8, [](int x, int y, int) {
            return std::hypot(x - 50, y - 40) < 12 || y > 75 ? 200 : 20;
        });
        const Pipeline pipeline{stepOf("circles"), stepOf("lines"), stepOf("segments"),
                                stepOf("features max=1 export-descriptors=true")};
        QVERIFY(batch::runBatch(
            executor(), batchOver({tempDir.write("in.png", image)}, {.results = tempDir.path("out.json")}, pipeline)));
        const QSet<QString> released = fieldsOf(readFile(OCELLUS_SOURCE_DIR "/tests/formats/results-1.json"));
        QVERIFY(released.contains("/frames/keypoints/descriptor"));
        QCOMPARE(released - fieldsOf(tempDir.read("out.json")), QSet<QString>());
    }

    void invalidOutputsAreRefusedUpFront()
    {
        const TempDir tempDir;
        const std::string stack = tempDir.write("in.tif", {droplet(), droplet()});

        const auto errorFor = [&](const batch::Outputs& outputs) {
            return errorOf([&] { batch::checkBatch(batchOver({stack}, outputs)); });
        };
        VERIFY_CONTAINS(errorFor({.pixels = tempDir.path("./{name}.tif")}), "is an input");

        VERIFY_CONTAINS(errorFor({.pixels = tempDir.path("a.png")}), "cannot hold 2 frames. Put {index}");
        VERIFY_CONTAINS(errorFor({.pixels = tempDir.path("a.jpg")}), "must end in one of");
        VERIFY_CONTAINS(errorFor({.results = tempDir.path("a.json"), .trace = tempDir.path("a.json")}),
                        "written twice");
    }

    void failedOrStoppedRunLeavesOldOutputsAlone()
    {
        const TempDir tempDir;
        const std::string good = tempDir.write("a.png", droplet());
        const std::string cut = tempDir.write("b.png", tempDir.read("a.png").left(900));
        const std::string small = tempDir.write("c.png", randomImage({5, 5}, SampleType::UInt8));
        const batch::Outputs outputs{tempDir.write("old.npy", "old"), tempDir.path("{index}.png"),
                                     tempDir.write("old.csv", "old")};
        const QStringList before = tempDir.names();

        VERIFY_CONTAINS(errorOf([&] {
                            batch::runBatch(executor(), batchOver({good, good, cut}, outputs));
                        }),
                        "b.png\": the file is cut short");
        VERIFY_CONTAINS(errorOf([&] {
                            batch::runBatch(executor(), batchOver({good, small}, outputs));
                        }),
                        "different sizes");
        const std::stop_source stop;
        const batch::BatchObserver stopAtOnce{.onFrame = [&](const FrameResult&) { stop.request_stop(); }};
        QVERIFY(!batch::runBatch(executor(), batchOver(std::vector(50, good), outputs), stopAtOnce, stop.get_token()));

        QCOMPARE(tempDir.names(), before);
        QCOMPARE(tempDir.read("old.npy") + tempDir.read("old.csv"), "oldold");
    }

    void reportOfAProjectionNamesAllItsFrames()
    {
        const TempDir tempDir;
        batch::Batch batch = batchOver({tempDir.write("in.tif", std::vector(4, droplet()))}, {}, {stepOf("project")});
        batch.frames = {1, 4};
        VERIFY_CONTAINS(QString::fromStdString(batch::reportMethodOf(batch, {0, 1}, {}).command), "--frames 1:4");
    }

    void pngWarnsWhenItClips()
    {
        const TempDir tempDir;
        std::string warning;
        const batch::Batch batch = batchOver({tempDir.write("in.png", droplet())}, {tempDir.path("out.png")},
                                             {stepOf("convolve preset=sobel-x")});
        QVERIFY(batch::runBatch(executor(), batch, {.onWarning = [&](const std::string& text) { warning = text; }}));
        VERIFY_CONTAINS(QString::fromStdString(warning), "clipped");
    }
};

OCELLUS_SUITE(batch, BatchTest);

} // namespace
} // namespace ocellus::test

#include "batch_test.moc"
