#include "engine/measure/tracker.h"

#include "engine/measure/assignment.h"
#include "engine/measure/regions.h"
#include "engine/measure/statistics.h"

#include <numbers>
#include <utility>

namespace ocellus {
namespace {

// Costs are negative natural logarithms of chances.
constexpr double birthAtBorderCost = 1;
constexpr double birthCost = 6;
constexpr double maxJumpCost = 7; ///< Beyond it no bounce would be followed, and so none learnt from.

constexpr double missedFrameCost = 0.5;

constexpr double tails = 4; ///< The degrees of freedom of Student's t, which forgives the odd large error
constexpr std::size_t maxBids = 16;
constexpr double medianOnLine = 0.455, medianInPlane = 1.386; ///< Of the squares of normal errors

double squared(double value)
{
    return value * value;
}

double maxMoveAmong(std::span<const Circle> circles)
{
    constexpr double inRadii = 4;
    constexpr double min = 20;
    std::vector<double> radii(circles.size());
    std::ranges::transform(circles, radii.begin(), &Circle::radius);
    return std::max(inRadii * medianOf(std::move(radii)), min);
}

/// By what share the circles' sizes differ. A few are taken to differ widely.
double varietyAmong(std::span<const Circle> circles)
{
    constexpr double wide = 0.3;
    constexpr double halfWeightCount = 3;
    constexpr double medianOfUnitSizes = 0.674;
    std::vector<double> logs(circles.size());
    std::ranges::transform(circles, logs.begin(), [](const Circle& circle) { return std::log(circle.radius); });
    const double middle = medianOf(logs);
    for (double& each : logs)
        each = std::abs(each - middle);
    const auto others = static_cast<double>(circles.size() - 1);
    return std::lerp(wide, medianOf(std::move(logs)) / medianOfUnitSizes, others / (others + halfWeightCount));
}

/// A circle's size is compared with that of any other circle, so among look-alikes a match says little.
double sizeCostOf(double expected, double radius, double spread, double variety)
{
    return std::log(spread / (spread + squared(variety * expected))) / 2 +
           (tails + 1) / 2 * std::log1p(squared(radius - expected) / (tails * spread));
}

void blend(std::optional<double>& estimate, std::vector<double> squares, double medianOfUnitSquares)
{
    constexpr double halfWeightCount = 8;
    if (squares.empty())
        return;
    const auto count = static_cast<double>(squares.size());
    const double latest = medianOf(std::move(squares)) / medianOfUnitSquares;
    estimate = std::lerp(estimate.value_or(latest), latest, count / (count + halfWeightCount));
}

} // namespace

/// One frame's circles, sorted into bands so that those near a place are quick to find.
struct Tracker::Scene {
    Scene(std::span<const Circle> all, const Box& visible, double farthest)
        : circles(all), view(visible), maxMove(farthest), variety(varietyAmong(all))
    {
        for (int i = 0; i < std::ssize(circles); ++i)
            sorted.emplace_back(bandOf(circles[i].y), circles[i].x, i);
        std::ranges::sort(sorted);
    }

    int bandOf(double y) const { return static_cast<int>(std::floor(y / std::max(maxMove, 1.0))); }
    Vector placeOf(int circle) const { return {circles[circle].x, circles[circle].y}; }

    template <typename Visit>
    void forEachNear(Vector place, double reach, Visit visit) const
    {
        for (int band = bandOf(place.imag() - reach); band <= bandOf(place.imag() + reach); ++band) {
            const auto end = std::ranges::lower_bound(sorted, Entry(band, place.real() + reach, INT32_MAX));
            for (auto at = std::ranges::lower_bound(sorted, Entry(band, place.real() - reach, 0)); at != end; ++at)
                visit(std::get<2>(*at));
        }
    }

    bool isCutAt(Vector place, double radius) const
    {
        return touchesEdge(
            {static_cast<float>(place.real()), static_cast<float>(place.imag()), static_cast<float>(radius)}, view);
    }

    /// A fit to so short an arc may be off in both place and size.
    bool isVague(int circle) const { return isCutAt(placeOf(circle), circles[circle].radius / 2); }

    /// Whether it is on its way across. One that only touches the border, in no flow, is not.
    bool isAtBorder(Vector place, double radius, Vector shift) const
    {
        return isCutAt(place, radius / 2) || isCutAt(place + shift, std::min(radius, radius / 2 + std::abs(shift)));
    }

    using Entry = std::tuple<int, double, int>; ///< The band, x, and the circle

    std::span<const Circle> circles;
    Box view;
    double maxMove;
    double variety;
    std::vector<Entry> sorted;
};

Tracker::Vector Tracker::strideOf(const Track& track) const
{
    return track.observations > 1 ? model_.inertia() * track.velocity : model_.flow;
}

double Tracker::missSpreadOf(const Track& track, const Scene& scene) const
{
    const double unknown = squared(scene.maxMove / 3);
    const double learnt =
        track.observations > 1 ? model_.missSpread.value_or(unknown / 4) : model_.flowSpread.value_or(unknown);
    // Errors of a steady course add up faster than the steps of a random walk.
    return (learnt + squared(0.25 + (track.hasJumped ? 0.4 : 0.05) *
                                        std::abs(track.observations > 1 ? track.velocity : model_.flow))) *
           std::pow(periodsSince(track), 1 + 1.5 * model_.inertia());
}

bool Tracker::isJump(const Track& track, Vector place, const Scene& scene) const
{
    constexpr double deviations = 5;
    const Vector expected = track.place + periodsSince(track) * strideOf(track);
    return track.observations > 1 && std::norm(place - expected) > squared(deviations) * missSpreadOf(track, scene);
}

/// A move that is not foreseen may go anywhere, but most are bounces, which keep their speed.
double Tracker::jumpCostOf(const Track& track, Vector place, const Scene& scene) const
{
    const double frames = periodsSince(track);
    const double bounce = frames * std::min(1.25 * std::abs(track.velocity) + 1, scene.maxMove);
    const double reach = std::abs(place - track.place) <= bounce ? bounce : frames * scene.maxMove;
    return std::min(std::log(model_.moves / model_.jumps), maxJumpCost) +
           std::log(squared(reach / scene.maxMove) / frames);
}

std::vector<AssignmentEdge> Tracker::bidsOf(const Track& track, const Scene& scene) const
{
    constexpr double vagueShare = 0.15;
    const double frames = periodsSince(track);
    const Vector expected = track.place + frames * strideOf(track);
    const double missSpread = missSpreadOf(track, scene);
    const double sizeSpread = model_.sizeSpread.value_or(0) + squared(0.1 + 0.01 * track.radius);
    const double anywhereCost = std::log(std::numbers::pi * squared(scene.maxMove));
    // Where circles go all ways, what is left of their moves is no current.
    const Vector current = std::abs(model_.flow) > 2 * std::sqrt(model_.flowSpread.value_or(0)) ? model_.flow : 0;
    const bool mayHaveLeft = scene.isAtBorder(track.place, track.radius, frames * current);

    std::vector<AssignmentEdge> bids;
    scene.forEachNear(
        track.place, frames > 1 ? std::abs(expected - track.place) + scene.maxMove * std::sqrt(frames) : scene.maxMove,
        [&](int circle) {
            const Vector place = scene.placeOf(circle);
            if (std::abs(place - track.place) > frames * scene.maxMove)
                return;
            const double radius = scene.circles[circle].radius;
            const double doubt = track.isVague || scene.isVague(circle) ? squared(vagueShare * radius) : 0;
            const double spread = missSpread + doubt;
            double moveCost = std::log(2 * std::numbers::pi * spread) - anywhereCost +
                              (tails + 2) / 2 * std::log1p(std::norm(place - expected) / (tails * spread));
            const bool isAtBorder = mayHaveLeft || scene.isAtBorder(place, radius, -current);
            moveCost = std::min(moveCost, jumpCostOf(track, place, scene));
            const double gain = (isAtBorder ? birthAtBorderCost : birthCost) - moveCost -
                                sizeCostOf(track.radius, radius, sizeSpread + doubt, scene.variety) -
                                missedFrameCost * (now_.index - track.seen.index - 1);
            if (gain > 0)
                bids.push_back({circle, gain});
        });
    std::ranges::stable_sort(bids, std::greater(), &AssignmentEdge::gain);
    return {bids.begin(), bids.begin() + static_cast<std::ptrdiff_t>(std::min(bids.size(), maxBids))};
}

std::vector<std::optional<int>> Tracker::linksIn(const Scene& scene) const
{
    std::vector<std::vector<AssignmentEdge>> bids(tracks_.size());
    std::ranges::transform(tracks_, bids.begin(), [&](const Track& track) { return bidsOf(track, scene); });
    return solveAssignment(bids, static_cast<int>(scene.circles.size()));
}

void Tracker::learnFlow(std::span<const std::optional<int>> links, const Scene& scene)
{
    constexpr std::size_t minMoves = 5;
    std::vector<double> across;
    std::vector<double> down;
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (!links[i] || periodsSince(tracks_[i]) > 1)
            continue;
        const Vector move = scene.placeOf(*links[i]) - tracks_[i].place;
        across.push_back(move.real());
        down.push_back(move.imag());
    }
    if (across.size() < minMoves)
        return;
    model_.flow = {medianOf(across), medianOf(down)};
    std::vector<double> strays(across.size());
    std::ranges::transform(across, down, strays.begin(),
                           [this](double x, double y) { return std::norm(Vector(x, y) - model_.flow); });
    blend(model_.flowSpread, std::move(strays), medianInPlane);
}

void Tracker::learn(std::span<const std::optional<int>> links, const Scene& scene)
{
    constexpr double memory = 0.9;
    std::vector<double> misses;
    std::vector<double> growths;
    double carried = 0;
    double offered = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Track& track = tracks_[i];
        const std::optional<int> circle = links[i];
        if (!circle || periodsSince(track) > 1)
            continue;
        const Vector move = scene.placeOf(*circle) - track.place;
        growths.push_back(squared(scene.circles[*circle].radius - track.radius));
        if (track.observations > 1) {
            misses.push_back(std::norm(move - strideOf(track)));
            model_.jumps += isJump(track, scene.placeOf(*circle), scene) ? 1 : 0;
            ++model_.moves;
            carried += (move * std::conj(track.velocity)).real();
            offered += std::norm(track.velocity);
        }
    }
    if (growths.empty())
        return;
    model_.carried = memory * model_.carried + carried;
    model_.offered = std::max(memory * model_.offered + offered, 1e-6);
    blend(model_.missSpread, std::move(misses), medianInPlane);
    blend(model_.sizeSpread, std::move(growths), medianOnLine);
    learnFlow(links, scene);
}

void Tracker::advanceTo(const Frame& frame)
{
    constexpr double jitter = 0.3;
    constexpr double maxPeriods = 1000; // Bounds the search. After so long a pause, no prediction holds anyway.
    if (std::exchange(sequenceStart_, frame.sequenceStart()) != frame.sequenceStart()) {
        tracks_.clear();
        model_ = {};
        now_ = {frame.index, frame.time};
    }
    // Circles move on while a camera drops frames, so their motion is predicted by time.
    const double elapsed = std::min(std::floor((frame.time - now_.time) * frame.rate.value_or(0) + jitter), maxPeriods);
    now_ = {frame.index, frame.time, now_.periods + std::max({1.0, 1.0 * (frame.index - now_.index), elapsed})};
    std::erase_if(tracks_, [&](const Track& track) { return frame.index - track.seen.index - 1 > rules_.maxGap; });
}

void Tracker::link(FrameResult& result, const Box& view)
{
    advanceTo(result.frame);
    if (!result.detections.circles || result.detections.circles->empty())
        return;

    const std::vector<Circle>& circles = *result.detections.circles;
    const Scene scene(circles, view, rules_.maxMove ? *rules_.maxMove : maxMoveAmong(circles));
    // The first links are made blind. What most of them agree on puts the others right.
    constexpr int firstRounds = 3;
    for (int round = model_.flowSpread ? firstRounds : 0; round < firstRounds; ++round)
        learnFlow(linksIn(scene), scene);
    const std::vector<std::optional<int>> links = linksIn(scene);
    learn(links, scene);

    std::vector<CircleAttributes>& attributes = result.measurements.circles;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::optional<int> circle = links[i];
        if (!circle)
            continue;
        Track& track = tracks_[i];
        const double frames = periodsSince(track);
        const Vector displacement = (scene.placeOf(*circle) - track.place) / frames;
        attributes[*circle].track = track.number;
        attributes[*circle].displacement = {static_cast<float>(displacement.real()),
                                            static_cast<float>(displacement.imag()),
                                            static_cast<float>((now_.time - track.seen.time) / frames)};
        const bool jumps = isJump(track, scene.placeOf(*circle), scene);
        // A bounce in mid-frame shortens the stride, but not the speed.
        const Vector kept = jumps ? std::polar(std::abs(track.velocity), std::arg(displacement)) : track.velocity;
        track = {track.number,
                 scene.placeOf(*circle),
                 track.observations > 1 && !track.hasJumped ? (kept + displacement) / 2.0 : displacement,
                 std::lerp(track.radius, circles[*circle].radius, track.isVague ? 1 : 0.5),
                 track.observations + 1,
                 now_,
                 scene.isVague(*circle),
                 jumps};
    }
    for (int circle = 0; circle < std::ssize(circles); ++circle) {
        if (attributes[circle].track > 0)
            continue;
        attributes[circle].track = ++lastNumber_;
        tracks_.push_back(
            {lastNumber_, scene.placeOf(circle), {}, circles[circle].radius, 1, now_, scene.isVague(circle)});
    }
}

} // namespace ocellus
