#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/inputs.h"
#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {
namespace {

class MosaicsTest : public CommandLineFixture {
    Q_OBJECT

    /// Three tiles in a row, 300 pixels apart. The second plane of each is half as bright.
    void writeStacks() const
    {
        const Image scene = samples::drawDeadLeaves({960, 210}, 4);
        for (int tile = 0; tile < 3; ++tile) {
            const Image first = scene.cropped(Box::of({350, 200}).translated(300 * tile, 3 * tile));
            tempDir().write(QString("t%1.tif").arg(tile), std::vector{first, rescaled(first, 0.5, 0, first.type())});
        }
    }

private Q_SLOTS:
    void planesMoveTogetherAndPyramidHoldsTheSamePixels()
    {
        writeStacks();
        QCOMPARE(
            cli("run t2.tif t0.tif t1.tif --pixel-size 0.5um --step stitch --out whole.tif --results r.json --quiet")
                .report,
            "exit 0: ");
        const QJsonArray frames = QJsonDocument::fromJson(tempDir().read("r.json"))["frames"].toArray();
        QCOMPARE(frames.size(), 2);
        VERIFY_NEAR(frames[1]["tiles"][0]["x"].toDouble(), 600, 0.1);
        QCOMPARE(cli("run t2.tif t0.tif t1.tif --pixel-size 0.5um --step stitch pyramid=true --out p.ome.tif --quiet")
                     .report,
                 "exit 0: ");
        for (const int plane : {0, 1}) {
            QVERIFY(tempDir().readImage("whole.tif", plane).shape() == (Shape{950, 206}));
            QCOMPARE(relativeError(tempDir().readImage("p.ome.tif", plane), tempDir().readImage("whole.tif", plane)),
                     0);
        }
        QCOMPARE(io::Inputs(std::array{tempDir().path("p.ome.tif")}).read(0, allocateOnHeap).pixelSize->x, 0.5);
    }

    void impossibleRequestsAreRefused()
    {
        writeStacks();
        VERIFY_CONTAINS(cli("run t0.tif t1.tif --step stitch pyramid=true --out p.npy").report, "must end in .ome.tif");
        VERIFY_CONTAINS(cli("run t0.tif t1.tif --step circles --step stitch --out p.tif").report, "Put circles after");
        VERIFY_CONTAINS(cli("run t0.tif a.png --step stitch --out p.tif").report, "one size and type");
        QVERIFY(!tempDir().names().contains("p.npy"));
    }
};

OCELLUS_SUITE(mosaics, MosaicsTest);

} // namespace
} // namespace ocellus::test

#include "mosaics_test.moc"
