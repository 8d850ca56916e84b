#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/inputs.h"
#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <QDir>

namespace ocellus::test {
namespace {

/// Bright rectangles on black.
Image imageOfBoxes(Shape shape, const std::vector<Box>& boxes)
{
    return generateImage(shape, SampleType::UInt8, [&](int x, int y, int) {
        return std::ranges::any_of(
                   boxes,
                   [=](const Box& box) { return x >= box.left && x < box.right && y >= box.top && y < box.bottom; })
                   ? 200
                   : 0;
    });
}

Image threeBoxes()
{
    return imageOfBoxes({80, 60}, {{10, 5, 20, 15}, {40, 10, 70, 30}, {0, 40, 12, 55}});
}

class ParticlesTest : public CommandLineFixture {
    Q_OBJECT

    CsvTable tableIn(const QString& name) const { return CsvTable(tempDir().read(name)); }

    Image imageIn(const QString& name, int index = 0) const
    {
        const std::string path = tempDir().path(name);
        return io::Inputs(std::span(&path, 1)).read(index, allocateOnHeap).image;
    }

    /// Boxes that enter from the left, one every five frames, and move 6 px a frame.
    void writeConveyor() const
    {
        std::vector<Image> frames(21);
        for (int frame = 0; frame < std::ssize(frames); ++frame) {
            std::vector<Box> boxes;
            for (int left = 6 * frame % 30 - 30; left < 100; left += 30)
                boxes.push_back({left, 10, left + 16, 22});
            frames[frame] = imageOfBoxes({100, 32}, boxes);
        }
        tempDir().write("belt.tif", frames);
    }

private Q_SLOTS:
    void filtersAndEdgesApplyToEveryOutput()
    {
        tempDir().write("b.png", threeBoxes());
        const QString run = "run b.png --quiet --pixel-size 0.5um --labels l.tif --rois r.zip --results o.csv ";
        QCOMPARE(cli(run + "--step particles").report, "exit 0: ");
        QCOMPARE(tableIn("o.csv").numbers("area_um2"), QList<double>({25, 150, 45}));
        QCOMPARE(cli(run + "--drop-cut --filter area_um2=30: --step particles").report, "exit 0: ");
        QCOMPARE(tableIn("o.csv").numbers("label"), QList<double>({2}));
        const Image labels = imageIn("l.tif");
        QCOMPARE(QList({labels.at(40, 10), labels.at(69, 29), labels.at(39, 10), labels.at(12, 8)}),
                 QList<float>({2, 2, 0, 0}));
        QCOMPARE(tempDir().read("r.zip").count("Iout"), 1);
        VERIFY_CONTAINS(cli(run + "--filter aera=1: --step particles").report, "Did you mean \"area\"");
    }

    void labelsOfAnotherToolKeepTheirNumbers()
    {
        tempDir().write("b.png", threeBoxes());
        tempDir().write("b_masks.tif", generateImage({80, 60}, SampleType::UInt16, [](int x, int y, int) {
                            return y < 30 || y >= 50 ? 0 : x < 6 ? 900 : 7;
                        }));
        QCOMPARE(cli("run b.png --quiet --verify --results o.csv --labels l.npy --step gaussian --step particles "
                     "labels={name}_masks.tif")
                     .report,
                 "exit 0: ");
        QCOMPARE(tableIn("o.csv").numbers("label"), QList<double>({7, 900}));
        QCOMPARE(tableIn("o.csv").numbers("sum"), QList<double>({60 * 200, 60 * 200}));
        QCOMPARE(relativeError(imageIn("l.npy"), imageIn("b_masks.tif")), 0);

        VERIFY_CONTAINS(cli("run b.png --labels {name}_masks.tif --step particles labels={name}_masks.tif").report,
                        "is an input");
        VERIFY_CONTAINS(cli("run a.png --step particles labels=b_masks.tif").report, "do not have the size");
        tempDir().write("half.tif", generateImage({80, 60}, SampleType::Float32, [](int, int, int) { return 0.5; }));
        VERIFY_CONTAINS(cli("run b.png --step particles labels=half.tif").report, "labels are whole numbers");
    }

    void volumesAreLabelledSliceBySlice()
    {
        const Image empty = imageOfBoxes({80, 60}, {});
        tempDir().write(
            "v.tif", std::vector{empty, threeBoxes(), threeBoxes(), empty, imageOfBoxes({80, 60}, {{10, 5, 20, 15}})});
        QCOMPARE(cli("run v.tif --quiet --verify --results o.csv --labels l.tif --summary s.csv --step volume --step "
                     "particles level=9 split=false")
                     .report,
                 "exit 0: ");
        QCOMPARE(tableIn("o.csv").numbers("volume"), QList<double>({200, 1200, 360, 100}));
        QCOMPARE(QList({imageIn("l.tif", 0).at(12, 8), imageIn("l.tif", 2).at(12, 8), imageIn("l.tif", 4).at(12, 8)}),
                 QList<float>({0, 1, 4}));
        QCOMPARE(tableIn("s.csv").numbers("count"), QList<double>({4}));
        QCOMPARE(cli("run v.tif --quiet --results p.csv --step volume --step particles labels=l.tif").report,
                 "exit 0: ");
        QCOMPARE(tempDir().read("p.csv"), tempDir().read("o.csv"));
    }

    void crossingsGiveTheRate()
    {
        writeConveyor();
        QCOMPARE(cli("run belt.tif --quiet --frame-rate 10 --drop-cut --count-line 50,0,50,31 --crossings c.csv "
                     "--summary s.csv --tracks t.csv --step particles --step track")
                     .report,
                 "exit 0: ");
        QCOMPARE(tableIn("c.csv").numbers("frame"), QList<double>({3, 8, 13, 18}));
        QCOMPARE(tableIn("s.csv").number(0, "crossing_rate_1"), 2);
        QCOMPARE(tableIn("s.csv").text(0, "diffusion"), "");
        QCOMPARE(tableIn("t.csv").number(0, "speed"), 60);
        QCOMPARE(tableIn("t.csv").number(0, "straightness"), 1);
        VERIFY_CONTAINS(cli("run belt.tif --crossings c.csv --step particles --step track").report, "--count-line");
    }

    void compressedVideoGivesTheTrueDiffusion()
    {
        QCOMPARE(cli("sample diffusion d.mp4").report, "exit 0: ");
        QCOMPARE(cli("run d.mp4 --quiet --frame-rate 1 --summary s.csv --step spots --step track").report, "exit 0: ");
        VERIFY_NEAR(tableIn("s.csv").number(0, "count"), 80, 4);
        VERIFY_NEAR(tableIn("s.csv").number(0, "diffusion"), 0.5, 0.04);
    }

    void shardsGiveTheSameTables()
    {
        writeConveyor();
        const QString run = "run belt.tif --quiet --count-line 50,0,50,31 --filter area=100: ";
        const QString steps = " --step particles --step spots diameter=12 --step track";
        const auto outputs = [](const char* stem) {
            return QString(
                       "--results %1.csv --labels %1.npy --rois %1.zip --trajectories %1-t.csv --crossings %1-c.csv")
                .arg(stem);
        };
        QCOMPARE(cli(run + outputs("whole") + steps).report, "exit 0: ");
        for (const char* shard : {"0", "1"})
            QCOMPARE(cli(run + QString("--shard %1/2 --results p%1.json").arg(shard) + steps).report, "exit 0: ");
        QCOMPARE(cli("merge p0.json p1.json " + outputs("merged")).report, "exit 0: ");
        for (const QString ending : {".csv", ".npy", ".zip", "-t.csv", "-c.csv"})
            QCOMPARE(tempDir().read("merged" + ending), tempDir().read("whole" + ending));
    }

    void diffusionIsMeasuredDespiteDrift()
    {
        constexpr Shape shape{400, 400};
        constexpr double coefficient = 0.3;
        const std::vector<Circle> start = samples::scatterCircles(shape, 90, 2.5F, 2.6F, 1);
        std::vector<Image> frames(80);
        for (int frame = 0; frame < std::ssize(frames); ++frame) {
            std::vector<Circle> spots = samples::diffused(shape, start, frame, coefficient, 1);
            for (Circle& spot : spots)
                spot.x += 0.7F * static_cast<float>(frame);
            frames[frame] = samples::drawSpots({460, 400}, spots, frame + 1);
        }
        tempDir().write("spots.tif", frames);
        QCOMPARE(cli("run spots.tif --quiet --pixel-size 2um --frame-rate 5 --summary s.csv --msd m.csv --step spots "
                     "--step track remove-drift=true")
                     .report,
                 "exit 0: ");
        const double expected = coefficient * 2 * 2 * 5;
        VERIFY_NEAR(tableIn("s.csv").number(0, "diffusion"), expected, 0.05 * expected);
        QCOMPARE(tableIn("s.csv").text(0, "diffusion_unit"), "um2/s");
        VERIFY_NEAR(tableIn("m.csv").number(4, "msd"), 4 * expected * tableIn("m.csv").number(4, "time"),
                    0.4 * expected);
    }

    void groupsAreComparedByObjectAndByImage()
    {
        for (const char* folder : {"control", "=treated"})
            QDir().mkpath(QString::fromStdString(tempDir().path(folder)));
        tempDir().write("control/1.png", threeBoxes());
        tempDir().write("control/2.png", imageOfBoxes({80, 60}, {{10, 10, 30, 30}}));
        tempDir().write("=treated/1.png", imageOfBoxes({80, 60}, {{10, 10, 40, 40}}));
        QCOMPARE(cli("run control =treated --quiet --group-by-folder --compare area --summary s.csv --results o.csv "
                     "--report r.pdf --step particles")
                     .report,
                 "exit 0: ");
        const CsvTable summary = tableIn("s.csv");
        QCOMPARE(summary.column("group"), QStringList({"control", "control", "'=treated", "", "control", "'=treated"}));
        QCOMPARE(QList({summary.number(4, "frames"), summary.number(4, "count"), summary.number(4, "mean")}),
                 QList<double>({2, 4, 320}));
        VERIFY_NEAR(summary.number(4, "mean_of_images"), (880.0 / 3 + 400) / 2, 1e-3);
        QCOMPARE(summary.text(4, "unit"), "px2");
        QCOMPARE(tableIn("o.csv").column("group").count("control"), 4);
        QCOMPARE(CsvTable(cli("run --group a=control --step particles").output).size(), 4);
        VERIFY_CONTAINS(cli("run --group a=absent --step particles").report, "there is no file or folder");
    }

    void regionsAreMeasuredInTheUnfilteredFrame()
    {
        writeConveyor();
        QCOMPARE(cli("run belt.tif --quiet --frames 0:2 --region 0,10,8,12 --leave-out 0,10,8,2 --region-stats r.csv "
                     "--step invert")
                     .report,
                 "exit 0: ");
        QCOMPARE(tableIn("r.csv").numbers("area"), QList<double>({80, 80}));
        QCOMPARE(tableIn("r.csv").numbers("mean"), QList<double>({200, 50}));
        VERIFY_CONTAINS(cli("run belt.tif --region-stats r.csv").report, "--region");
    }

    void spotsAreCountedInTheirParticles()
    {
        tempDir().write(
            "c.png", generateImage({80, 60, 3}, SampleType::UInt8, [boxes = threeBoxes()](int x, int y, int channel) {
                const auto spotAt = [=](int across, int down) {
                    return 150 * std::exp(-(std::pow(x - across, 2) + std::pow(y - down, 2)) / 6);
                };
                return channel == 2 ? boxes.at(x, y) : 10 + spotAt(47, 20) + spotAt(61, 18) + spotAt(50, 47);
            }));
        const CsvTable table(cli("run c.png --step particles channel=2 --step spots channel=1").output);
        QCOMPARE(table.column("spots"), QStringList({"0", "2", "0", "", "", ""}));
        QCOMPARE(table.column("particle"), QStringList({"", "", "", "2", "2", "0"}));
    }
};

OCELLUS_SUITE(particles, ParticlesTest);

} // namespace
} // namespace ocellus::test

#include "particles_test.moc"
