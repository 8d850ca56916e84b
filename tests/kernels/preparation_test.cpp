#include "engine/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

constexpr std::array allTypes{SampleType::UInt8, SampleType::UInt16, SampleType::Float32};

QList<float> resultOf(const QString& step, const QList<float>& row, SampleType type = SampleType::Float32)
{
    const Image picture = pictureOf({static_cast<int>(row.size()), 1}, type, [&](int x, int, int) { return row[x]; });
    const Image result = runOnDevice(stepOf(step), picture).picture.as(SampleType::Float32);
    return {result.samples<float>().begin(), result.samples<float>().end()};
}

class PreparationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalsTheReference_data()
    {
        QTest::addColumn<QString>("step");
        QTest::addColumn<double>("tolerance");
        for (const char* step :
             {"median", "threshold level=0.25", "threshold level=100 keep=dark", "channel take=blue"})
            QTest::newRow(step) << step << 0.0;
        for (const char* step : {"invert", "channel"})
            QTest::newRow(step) << step << 1e-6;
    }

    void equalsTheReference()
    {
        QFETCH(const QString, step);
        QFETCH(const double, tolerance);
        for (const SampleType type : allTypes) {
            for (const Shape shape : {Shape{1, 1}, Shape{67, 5}, isSimulated() ? Shape{3, 9, 3} : Shape{131, 77, 3}}) {
                const Image picture = randomPicture(shape, type);
                QCOMPARE_LE(relativeError(runOnDevice(stepOf(step), picture).picture,
                                          runReference(stepOf(step), picture).picture),
                            tolerance);
            }
        }
    }

    void medianRemovesSpecksAndKeepsSteps()
    {
        QCOMPARE(resultOf("median", {-1, -1, 90, -1, -1, 5, 5, NAN, 5}),
                 QList<float>({-1, -1, -1, -1, -1, 5, 5, 5, 5}));
        const Image picture = randomPicture({5, 4}, SampleType::UInt8);
        const Step wide = stepOf("median radius=6");
        QCOMPARE(relativeError(runOnDevice(wide, picture).picture, runReference(wide, picture).picture), 0);
    }

    void invertKeepsTheTypesRangeOrElseThePictures()
    {
        QCOMPARE(resultOf("invert", {10, 200}, SampleType::UInt8), QList<float>({245, 55}));
        QCOMPARE(resultOf("invert", {10, 200}, SampleType::UInt16), QList<float>({65525, 65335}));
        QCOMPARE(resultOf("invert", {-2, 0, 10}), QList<float>({10, 8, -2}));
    }

    void aLevelBelongsToTheDarkSide()
    {
        QCOMPARE(resultOf("threshold level=-2", {-3, -2, -1, NAN}), QList<float>({0, 0, 255, 0}));
        QCOMPARE(resultOf("threshold level=-2 keep=dark", {-3, -2, -1, NAN}), QList<float>({255, 255, 0, 0}));
    }

    void otsuPartsTwoPopulationsAtEveryDepth()
    {
        QCOMPARE(resultOf("threshold", {1, 2, 3, 2, 9, 11, NAN}), QList<float>({0, 0, 0, 0, 255, 255, 0}));
        QCOMPARE(resultOf("threshold", {7, 7, 7}), QList<float>({0, 0, 0}));
        const Image picture = drawDroplets({61, 47}, std::vector<Circle>{{30, 22, 15}}, 1);
        const Image expected = runReference(stepOf("threshold"), picture).picture;
        QVERIFY(expected.at(30, 22) == 255 && expected.at(3, 3) == 0);
        for (const Image& scaled : {picture, rescaled(picture, 16, 300, SampleType::UInt16),
                                    rescaled(picture, 1e-3, -1, SampleType::Float32)})
            QCOMPARE(relativeError(runOnDevice(stepOf("threshold"), scaled).picture, expected), 0);
    }
};

OCELLUS_SUITE(preparation, PreparationTest);

} // namespace
} // namespace ocellus::test

#include "preparation_test.moc"
