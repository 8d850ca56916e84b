#include "engine/analysis/population.h"
#include "engine/batch/batch.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"

#include <complex>
#include <random>

namespace ocellus::test {
namespace {

constexpr Shape frameShape{640, 400, 3};
constexpr int dropletCount = 320;

struct Droplet {
    std::complex<float> position;
    float radius = 0;
    int hiddenFor = 0;
};

/// Simulates droplets in a channel that flows faster in the middle. They overtake and push each other, and each is
/// sometimes hidden for a few frames.
class FlowSimulation {
public:
    explicit FlowSimulation(int seed, float variety) : random_(seed), variety_(variety) {}

    bool isFinished() const
    {
        return std::ssize(droplets) == dropletCount && std::ranges::none_of(droplets, [](const Droplet& any) {
                   return any.position.real() < frameShape.width + 40;
               });
    }

    /// Advances one frame and returns the visible droplets. Each one's score holds its index.
    std::vector<Circle> advance()
    {
        for (int added = 0; added < 2 && std::ssize(droplets) < dropletCount; ++added)
            droplets.push_back(
                {{uniform(-120, -80), uniform(40, frameShape.height - 40)}, 18 * std::exp(normal(variety_))});
        for (Droplet& droplet : droplets) {
            const float offMiddle = 2 * droplet.position.imag() / frameShape.height - 1;
            droplet.position += std::complex(24 - 14 * offMiddle * offMiddle + normal(0.8), normal(0.8));
            droplet.hiddenFor = droplet.hiddenFor == 0 && uniform(0, 1) < 0.03 ? static_cast<int>(uniform(2, 5))
                                                                               : std::max(droplet.hiddenFor - 1, 0);
        }
        for (int pass = 0; pass < 3; ++pass)
            pushApart();
        std::vector<Circle> circles;
        for (std::size_t i = 0; i < droplets.size(); ++i) {
            if (const auto [position, radius, hiddenFor] = droplets[i]; hiddenFor <= 1)
                circles.push_back({position.real(), position.imag(), radius, static_cast<float>(i)});
        }
        return circles;
    }

    std::vector<Droplet> droplets;

private:
    float uniform(float min, float max) { return std::uniform_real_distribution(min, max)(random_); }
    float normal(float sigma) { return sigma * std::normal_distribution<float>()(random_); }

    void pushApart()
    {
        for (Droplet& a : droplets) {
            for (Droplet& b : droplets) {
                const std::complex<float> apart = b.position - a.position;
                if (const float overlap = a.radius + b.radius - std::abs(apart); &a < &b && overlap > 0) {
                    a.position -= apart / std::abs(apart) * overlap / 2.0F;
                    b.position += apart / std::abs(apart) * overlap / 2.0F;
                }
            }
            a.position.imag(std::clamp(a.position.imag(), a.radius + 1, frameShape.height - a.radius - 2));
        }
    }

    std::mt19937 random_;
    float variety_;
};

class DropletsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void trackedDropletsAreCountedAndSized_data()
    {
        QTest::addColumn<float>("variety");
        QTest::newRow("of many sizes") << 0.2F;
        QTest::newRow("all alike") << 0.02F;
    }

    void trackedDropletsAreCountedAndSized()
    {
        QFETCH(const float, variety);
        FlowSimulation flow(1 + qEnvironmentVariableIntValue("OCELLUS_TEST_SEED"), variety);
        std::vector<std::vector<Circle>> truth;
        std::vector<Image> frames;
        while (!flow.isFinished())
            frames.push_back(
                samples::drawDroplets(frameShape, truth.emplace_back(flow.advance()), static_cast<int>(frames.size())));
        const TempDir tempDir;
        const auto video = std::make_shared<io::Inputs>(std::vector{tempDir.write("flow.mp4", frames)});

        analysis::Population population(std::nullopt);
        std::map<float, int> lastTrackOf;
        int switches = 0;
        const auto follow = [&](const FrameResult& result) {
            population.add(result);
            const std::vector<Circle> circles = shapesIn<Circle>(result.detections);
            for (const Circle& real : truth.at(result.frame.index)) {
                const auto distance = [&](const Circle& any) {
                    return std::hypot(any.x - real.x, any.y - real.y) + std::abs(any.radius - real.radius);
                };
                const auto found = std::ranges::min_element(circles, {}, distance);
                if (found == circles.end() || distance(*found) > real.radius / 2)
                    continue;
                const int track = columnIn<int>(result.detections, "track").at(found - circles.begin());
                switches +=
                    std::exchange(lastTrackOf.try_emplace(real.score, track).first->second, track) != track ? 1 : 0;
            }
        };
        QVERIFY(batch::runBatch(executor(),
                                {.inputs = video,
                                 .frames = {0, video->frameCount()},
                                 .pipeline = pipelineOf("circles min-radius=8 max-radius=40 | track"),
                                 .measurementSettings = {.excludesOnEdges = true}},
                                {.onFrame = follow}));

        double trueMean = 0;
        for (const Droplet& droplet : flow.droplets)
            trueMean += 2.0 * droplet.radius / dropletCount;
        const analysis::BasicStatistics sizes = analysis::BasicStatistics::of(population.sizes());
        qInfo("%zu tracks of %d, diameter %+.3f%%, %d switches", sizes.count, dropletCount,
              100 * (sizes.mean / trueMean - 1), switches);
        QCOMPARE_LE(std::abs(static_cast<int>(sizes.count) - dropletCount), dropletCount / 100);
        QCOMPARE_LT(std::abs(sizes.mean / trueMean - 1), 0.005);
        QCOMPARE_LE(switches, dropletCount / 100);
    }
};

OCELLUS_SUITE(droplets, DropletsTest);

} // namespace
} // namespace ocellus::test

#include "droplets_test.moc"
