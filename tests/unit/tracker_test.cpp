#include "engine/analysis/assignment.h"
#include "engine/analysis/measurer.h"
#include "engine/analysis/population.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <random>
#include <set>

namespace ocellus::test {
namespace {

double bestGain(std::span<const std::vector<analysis::AssignmentEdge>> rows, unsigned taken = 0)
{
    if (rows.empty())
        return 0;
    double best = bestGain(rows.subspan(1), taken);
    for (const auto [column, gain] : rows.front()) {
        if ((taken >> column & 1) == 0)
            best = std::max(best, gain + bestGain(rows.subspan(1), taken | 1U << column));
    }
    return best;
}

/// Feeds a tracker one frame after another.
class TrackerDriver {
public:
    explicit TrackerDriver(analysis::TrackingOptions options, Size size = {1000, 1000})
        : measurer_({.frameRate = 10}, {options}), size_(size)
    {
    }

    std::vector<int> trackIdsOf(const std::vector<Circle>& circles)
    {
        const Frame frame{.image = Image::withoutPixels({{size_.width, size_.height}}),
                          .index = index_++,
                          .origin = {.position = position++}};
        latest = measurer_.measure({.frame = frame, .detections = foundBy("circles", circles)});
        return columnIn<int>(latest.detections, "track");
    }

    FrameResult latest;
    int position = 0;

private:
    analysis::Measurer measurer_;
    Size size_;
    int index_ = 0;
};

Circle at(double x, double y, double radius = 10)
{
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(radius), 1};
}

class TrackerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void assignmentMatchesBruteForceOptimum()
    {
        QVERIFY(checkProperty([] {
            constexpr int columns = 6;
            std::vector<std::vector<analysis::AssignmentEdge>> rows(*rc::gen::inRange(0, 8));
            for (std::vector<analysis::AssignmentEdge>& edges : rows) {
                for (int column = 0; column < columns; ++column) {
                    if (const int gain = *rc::gen::resize(100, rc::gen::inRange(-6, 12)); gain > -3)
                        edges.push_back({column, gain / 4.0});
                }
            }
            const std::vector<std::optional<int>> chosen = analysis::solveAssignment(rows, columns);
            double sum = 0;
            std::set<int> taken;
            for (std::size_t row = 0; row < rows.size(); ++row) {
                if (chosen[row]) {
                    RC_ASSERT(taken.insert(*chosen[row]).second);
                    sum += std::ranges::find(rows[row], *chosen[row], &analysis::AssignmentEdge::column)->gain;
                }
            }
            RC_ASSERT(sum == bestGain(rows));
        }));
    }

    void crossingCirclesKeepTheirIds()
    {
        TrackerDriver tracker({.maxGap = 2});
        for (int frame = 0; frame < 20; ++frame)
            QCOMPARE(tracker.trackIdsOf({at(400 + 9 * frame, 500), at(575 - 9 * frame, 501)}), std::vector({1, 2}));
        VERIFY_NEAR(
            *analysis::quantityNamed(*tracker.latest.detections.sized(), "speed").of(0, UnitScale::of(tracker.latest)),
            90, 1e-3);
    }

    void gapIsBridgedOnlyUpToItsLimit()
    {
        TrackerDriver tracker({.maxGap = 2});
        const std::array ids{1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 2};
        analysis::Population population(2);
        for (int frame = 0; frame < std::ssize(ids); ++frame) {
            const int id = ids.at(frame);
            QCOMPARE(tracker.trackIdsOf(std::vector(id > 0 ? 1 : 0, at(100 + 15 * frame, 500))),
                     std::vector(id > 0 ? 1 : 0, id));
            population.add(tracker.latest);
        }
        QCOMPARE(population.sizes(), std::vector{20.0});
        QCOMPARE_LT(std::abs(*population.meanSpeed() - 150), 1e-3);
    }

    void circleThatIsSeenOnceCountsOnlyWhileTracksAreShort()
    {
        TrackerDriver tracker({});
        analysis::Population automatic(std::nullopt);
        analysis::Population all(1);
        for (int frame = 0; frame < 20; ++frame) {
            tracker.trackIdsOf(frame == 1 ? std::vector{at(100, 100), at(700, 700, 4)} : std::vector{at(100, 100)});
            automatic.add(tracker.latest);
            all.add(tracker.latest);
            if (frame == 2)
                QCOMPARE(automatic.sizes(), all.sizes());
        }
        QCOMPARE(automatic.sizes(), std::vector{20.0});
        QCOMPARE(all.sizes(), std::vector({20.0, 8.0}));
    }

    void trackFollowsBounceButEndsAtMaxMoveOrNewSequence()
    {
        TrackerDriver tracker({.maxMove = 20});
        for (int frame = 0; frame < 16; ++frame)
            QCOMPARE(tracker.trackIdsOf({at(100 + 12 * std::abs(frame - 8), 500)}), std::vector{1});
        QCOMPARE(tracker.trackIdsOf({at(184 + 21, 500)}), std::vector{2});
        tracker.position = 0;
        QCOMPARE(tracker.trackIdsOf({at(184 + 21, 500)}), std::vector{3});
    }

    void identicalCirclesBouncingOffBorderKeepTheirIds()
    {
        constexpr int count = 40;
        const auto bounced = [](double position) { return 10 + std::abs(std::remainder(position, 2 * 979.0)); };
        TrackerDriver tracker({.maxGap = 2});
        std::vector<int> ids(count);
        std::iota(ids.begin(), ids.end(), 1);
        for (int frame = 0; frame < 120; ++frame) {
            std::vector<Circle> circles(count);
            for (int i = 0; i < count; ++i)
                circles[i] = at(bounced(137 * i + 9 * frame * std::cos(i)), bounced(311 * i + 9 * frame * std::sin(i)));
            QCOMPARE(tracker.trackIdsOf(circles), ids);
        }
    }

    void denseFlowIsTrackedFromFirstFrame()
    {
        std::vector<Circle> circles = samples::scatterCircles({700, 300}, 120, 10, 10.1F, 1);
        TrackerDriver tracker({});
        const std::vector<int> first = tracker.trackIdsOf(circles);
        for (int frame = 0; frame < 4; ++frame) {
            for (Circle& circle : circles)
                circle.x += 20;
            QCOMPARE(tracker.trackIdsOf(circles), first);
        }
    }

    void crowdThatMovesAsOneIsFollowedFurtherThanItsSpacing()
    {
        for (const float move : {30.0F, 55.0F}) {
            std::vector<Circle> circles = samples::scatterCircles({500, 400}, 250, 6, 6.1F, 1);
            TrackerDriver tracker({.maxMove = 60});
            const std::vector<int> first = tracker.trackIdsOf(circles);
            for (int frame = 0; frame < 4; ++frame) {
                for (Circle& circle : circles)
                    circle = at(circle.x + 0.8F * move, circle.y + 0.6F * move, circle.radius);
                QCOMPARE(tracker.trackIdsOf(circles), first);
            }
        }
    }

    void tenThousandRandomWalksKeepTheirIds()
    {
        constexpr int side = 100;
        std::mt19937 random(1);
        std::normal_distribution<float> step(0, 1.5);
        std::vector<Circle> circles(side * side);
        for (int i = 0; i < side * side; ++i)
            circles[i] = at(100 + 30 * (i % side), 100 + 30 * std::floor(1.0 * i / side), 6);
        TrackerDriver tracker({}, {3200, 3200});
        const std::vector<int> first = tracker.trackIdsOf(circles);
        for (int frame = 0; frame < 5; ++frame) {
            for (Circle& circle : circles)
                circle = at(circle.x + step(random), circle.y + step(random), 6);
            QVERIFY(tracker.trackIdsOf(circles) == first);
        }
    }
};

OCELLUS_SUITE(tracker, TrackerTest);

} // namespace
} // namespace ocellus::test

#include "tracker_test.moc"
