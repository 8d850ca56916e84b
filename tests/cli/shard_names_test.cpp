#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <QDir>

namespace ocellus::test {
namespace {

class ShardNamesTest : public CommandLineFixture {
    Q_OBJECT

    /// d1/a.tif, d1/b.tif and d2/a.tif, which hold the values 0, 1 and 2.
    void writeTwoFolders() const
    {
        int value = 0;
        for (const QString name : {"d1/a.tif", "d1/b.tif", "d2/a.tif"}) {
            QDir(tempDir().folder()).mkdir(name.left(2));
            tempDir().write(name, generateImage({8, 8}, SampleType::UInt8, [&](int, int, int) { return value; }));
            ++value;
        }
    }

private Q_SLOTS:
    void everyShardRefusesDuplicateOutputName_data()
    {
        QTest::addColumn<QString>("output");
        for (const char* output :
             {"--out o-{name}.tif", "--annotated o-{name}.png", "--overlay o-{name}.svg", "--results o-{name}.csv",
              "--summary o-{name}.csv", "--rois o-{name}.zip", "--report o-{name}.pdf"})
            QTest::newRow(output) << output;
    }

    void everyShardRefusesDuplicateOutputName()
    {
        QFETCH(const QString, output);
        writeTwoFolders();
        for (const char* shard : {"0/2", "1/2"}) {
            const QString report = cli(QString("run d1 d2 --step circles %1 --shard %2").arg(output, shard)).report;
            VERIFY_CONTAINS(report, "exit 2: Error: \"o-a.");
            VERIFY_CONTAINS(report, "would be written twice");
        }
        QCOMPARE(tempDir().names(), QStringList({"a.png", "d1", "d2"}));
    }

    void outputSharedBetweenShardsIsRefused()
    {
        writeTwoFolders();
        writeDriftingDroplets("stack.tif", 50);
        for (const QString way : {"run %1 --shard 1/2", "run %1 --shard 0/2 --parts .", "run %1 --resume",
                                  "submit --shards 2 --dry-run -- %1"}) {
            VERIFY_CONTAINS(cli(way.arg("stack.tif --out o-{name}.tif")).report,
                            "exit 2: Error: \"o-stack.tif\" cannot hold the frames of several shards");
            VERIFY_CONTAINS(cli(way.arg("d1 d2 --out o-{name}.tif")).report,
                            "exit 2: Error: \"o-a.tif\" would be written twice");
        }
    }

    void distinctOutputNamesAreWritten()
    {
        writeTwoFolders();
        writeDriftingDroplets("x.tif", 2);
        writeDriftingDroplets("y.tif", 2);
        for (const int shard : {0, 1}) {
            const QString run = QString("run --quiet --shard %1/2 ").arg(shard);
            QCOMPARE(cli(run + "d1 d2 --out o-{name}-{index}.tif").report, "exit 0: ");
            QCOMPARE(cli(run + QString("d1 d2 --out own-%1.tif").arg(shard)).report, "exit 0: ");
            QCOMPARE(cli(run + "x.tif y.tif --out o-{name}.tif").report, "exit 0: ");
        }
        QCOMPARE(tempDir().readImage("o-a-0.tif").at(0, 0), 0);
        QCOMPARE(tempDir().readImage("o-a-2.tif").at(0, 0), 2);
        QCOMPARE(tempDir().readImage("own-1.tif", 1).at(0, 0), 2);
        QCOMPARE(relativeError(tempDir().readImage("o-y.tif", 1), tempDir().readImage("y.tif", 1)), 0);
    }
};

OCELLUS_SUITE(shard_names, ShardNamesTest);

} // namespace
} // namespace ocellus::test

#include "shard_names_test.moc"
