#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::test {
namespace {

int edgeCount(const Image& edges)
{
    return cv::countNonZero(asMat(edges));
}

int differences(const Image& a, const Image& b)
{
    return cv::countNonZero(asMat(a) != asMat(b));
}

class EdgesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gradientEqualsTheReference()
    {
        for (const Shape shape : {Shape{1, 1}, Shape{2, 7}, Shape{67, 9, 3}}) {
            const Image image = randomImage(shape, SampleType::UInt16);
            const Step step = stepOf("gradient");
            QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 1e-6);
        }
    }

    void cannyEqualsTheReferenceAndOpenCv_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::addColumn<int>("channels");
        QTest::newRow("one pixel") << QSize(1, 1) << 1;
        QTest::newRow("one column") << QSize(1, 70) << 1;
        QTest::newRow("just past a tile") << QSize(65, 33) << 1;
        QTest::newRow("colour") << QSize(37, 35) << 3;
        if (!isSimulated())
            QTest::newRow("many tiles") << QSize(1031, 517) << 1;
    }

    void cannyEqualsTheReferenceAndOpenCv()
    {
        QFETCH(const QSize, size);
        QFETCH(const int, channels);
        // In noise nearly every edge is weak, so chains are long and cross many seams.
        const Image image = randomImage({size.width(), size.height(), channels}, SampleType::UInt8);
        const Step step = stepOf("canny low=100 high=1000");
        cv::Mat openCv;
        cv::Canny(asMat(image), openCv, 100, 1000);
        const Image edges = runOnDevice(step, image).image;
        QCOMPARE(differences(edges, runReference(step, image).image), 0);
        QCOMPARE(differences(edges, fromMat(openCv)), 0);
    }

    void hysteresisFollowsAWindingEdgeToItsEnd()
    {
        const Shape shape = isSimulated() ? Shape{70, 50} : Shape{700, 500};
        const auto snake = [&](int head) {
            return generateImage(shape, SampleType::UInt8, [=](int x, int y, int) {
                const bool inRun = y % 12 >= 3 && y % 12 < 8 && x >= 3 && x < shape.width - 3;
                const int turn = (y + 21) / 12 % 2 ? 3 : shape.width - 8;
                const bool inTurn = y >= 3 && x >= turn && x < turn + 5;
                const int extra = y < 8 ? std::max(0, head - 2 * x) : 0;
                return inRun || inTurn ? 20 + extra : 0;
            });
        };
        const Step step = stepOf("canny low=40 high=200");
        QCOMPARE(edgeCount(runOnDevice(step, snake(0)).image), 0);
        const Image edges = runOnDevice(step, snake(60)).image;
        QCOMPARE(differences(edges, runReference(step, snake(60)).image), 0);
        QCOMPARE_GT(cv::countNonZero(asMat(edges).rowRange(shape.height - 12, shape.height)), shape.width / 2);
    }

    void automaticThresholdsDoNotDependOnBitDepth()
    {
        const Image image = samples::drawDroplets({61, 47}, std::vector<Circle>{{30, 22, 15}}, 1);
        const Image edges = runOnDevice(stepOf("canny"), image).image;
        QCOMPARE(differences(edges, runReference(stepOf("canny"), image).image), 0);
        QVERIFY(edgeCount(edges) > 80 && edgeCount(edges) < 130);
        QCOMPARE(differences(runOnDevice(stepOf("canny"), rescaled(image, 16, 300, SampleType::UInt16)).image, edges),
                 0);
        QCOMPARE(
            differences(runOnDevice(stepOf("canny"), rescaled(image, 1.0 / 256, 0, SampleType::Float32)).image, edges),
            0);
    }
};

OCELLUS_SUITE(edges, EdgesTest);

} // namespace
} // namespace ocellus::test

#include "edges_test.moc"
