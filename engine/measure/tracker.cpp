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
constexpr double jumpCost = 4.6; ///< One move in a hundred is not foreseen at all, as in a bounce.
constexpr double missedFrameCost = 0.5;

constexpr double tails = 4; ///< The degrees of freedom of Student's t, which forgives the odd large error
constexpr std::size_t mostBids = 16;

double squared(double value)
{
    return value * value;
}

double mostMoveAmong(std::span<const Circle> circles)
{
    constexpr double inRadii = 4, least = 20;
    std::vector<double> radii(circles.size());
    std::ranges::transform(circles, radii.begin(), &Circle::radius);
    return std::max(inRadii * medianOf(std::move(radii)), least);
}

/// A circle's size is compared with that of any other circle, which is taken to differ by this share.
double sizeCostOf(double expected, double radius, double spread)
{
    constexpr double variety = 0.3;
    return std::log(std::sqrt(spread) / (variety * expected)) +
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
    Scene(std::span<const Circle> all, int index, const Box& visible, double farthest)
        : circles(all), frame(index), view(visible), mostMove(farthest)
    {
        for (int i = 0; i < std::ssize(circles); ++i)
            sorted.emplace_back(bandOf(circles[i].y), circles[i].x, i);
        std::ranges::sort(sorted);
    }

    int bandOf(double y) const { return static_cast<int>(std::floor(y / std::max(mostMove, 1.0))); }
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

    bool isAtBorder(Vector place, double radius, Vector shift) const
    {
        const auto isCutAt = [&](Vector at) {
            return isCut({static_cast<float>(at.real()), static_cast<float>(at.imag()), static_cast<float>(radius)},
                         view);
        };
        return isCutAt(place) || isCutAt(place + shift);
    }

    using Entry = std::tuple<int, double, int>; ///< The band, x, and the circle

    std::span<const Circle> circles;
    int frame;
    Box view;
    double mostMove;
    std::vector<Entry> sorted;
};

Tracker::Vector Tracker::strideOf(const Track& track) const
{
    return track.sightings > 1 ? habits_.inertia() * track.velocity : habits_.flow;
}

std::vector<Bid> Tracker::bidsOf(const Track& track, const Scene& scene) const
{
    const double frames = scene.frame - track.frame;
    const Vector expected = track.place + frames * strideOf(track);
    const double unknown = squared(scene.mostMove / 3);
    const double learnt =
        track.sightings > 1 ? habits_.missSpread.value_or(unknown / 4) : habits_.flowSpread.value_or(unknown);
    // Errors of a steady course add up faster than the steps of a random walk.
    const double spread =
        (learnt + squared(0.25 + 0.05 * std::abs(strideOf(track)))) * std::pow(frames, 1 + 1.5 * habits_.inertia());
    const double sizeSpread = habits_.sizeSpread.value_or(0) + squared(0.1 + 0.01 * track.radius);
    const double anywhereCost = std::log(std::numbers::pi * squared(scene.mostMove));
    const bool mayHaveLeft = scene.isAtBorder(track.place, track.radius, frames * habits_.flow);

    std::vector<Bid> bids;
    scene.forEachNear(frames > 1 ? expected : track.place, scene.mostMove * std::sqrt(frames), [&](int circle) {
        const Vector place = scene.placeOf(circle);
        if (std::abs(place - track.place) > frames * scene.mostMove)
            return;
        const double radius = scene.circles[circle].radius;
        double moveCost = std::log(2 * std::numbers::pi * spread) - anywhereCost +
                          (tails + 2) / 2 * std::log1p(std::norm(place - expected) / (tails * spread));
        const bool isAtBorder = mayHaveLeft || scene.isAtBorder(place, radius, -habits_.flow);
        if (frames == 1 && !isAtBorder)
            moveCost = std::min(moveCost, jumpCost);
        const double gain = (isAtBorder ? birthAtBorderCost : birthCost) - moveCost -
                            sizeCostOf(track.radius, radius, sizeSpread) - missedFrameCost * (frames - 1);
        if (gain > 0)
            bids.push_back({circle, gain});
    });
    std::ranges::stable_sort(bids, std::greater(), &Bid::gain);
    return {bids.begin(), bids.begin() + static_cast<std::ptrdiff_t>(std::min(bids.size(), mostBids))};
}

void Tracker::learn(std::span<const std::optional<int>> links, const Scene& scene)
{
    std::vector<double> misses, growths, across, down;
    double carried = 0, offered = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Track& track = tracks_[i];
        const std::optional<int> circle = links[i];
        if (!circle || scene.frame - track.frame > 1)
            continue;
        const Vector move = scene.placeOf(*circle) - track.place;
        growths.push_back(squared(scene.circles[*circle].radius - track.radius));
        across.push_back(move.real());
        down.push_back(move.imag());
        if (track.sightings > 1) {
            misses.push_back(std::norm(move - strideOf(track)));
            carried += (move * std::conj(track.velocity)).real();
            offered += std::norm(track.velocity);
        }
    }
    if (across.empty())
        return;

    constexpr double memory = 0.9;
    constexpr double medianOnLine = 0.455, medianInPlane = 1.386; // Of the squares of normal errors
    constexpr std::size_t leastForFlow = 5;
    habits_.carried = memory * habits_.carried + carried;
    habits_.offered = std::max(memory * habits_.offered + offered, 1e-6);
    blend(habits_.missSpread, std::move(misses), medianInPlane);
    blend(habits_.sizeSpread, std::move(growths), medianOnLine);
    if (across.size() < leastForFlow)
        return;
    habits_.flow = {medianOf(across), medianOf(down)};
    std::vector<double> strays(across.size());
    std::ranges::transform(across, down, strays.begin(),
                           [this](double x, double y) { return std::norm(Vector(x, y) - habits_.flow); });
    blend(habits_.flowSpread, std::move(strays), medianInPlane);
}

void Tracker::link(FrameResult& result, const Box& view)
{
    const Frame& frame = result.frame;
    if (std::exchange(sequenceStart_, frame.sequenceStart()) != frame.sequenceStart()) {
        tracks_.clear();
        habits_ = {};
    }
    std::erase_if(tracks_, [&](const Track& track) { return frame.index - track.frame - 1 > rules_.mostGap; });
    if (!result.findings.circles || result.findings.circles->empty())
        return;

    const std::vector<Circle>& circles = *result.findings.circles;
    const Scene scene(circles, frame.index, view, rules_.mostMove ? *rules_.mostMove : mostMoveAmong(circles));
    std::vector<std::vector<Bid>> bids(tracks_.size());
    std::ranges::transform(tracks_, bids.begin(), [&](const Track& track) { return bidsOf(track, scene); });
    const std::vector<std::optional<int>> links = assign(bids, static_cast<int>(circles.size()));
    learn(links, scene);

    std::vector<CircleFacts>& facts = result.measures.circles;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::optional<int> circle = links[i];
        if (!circle)
            continue;
        Track& track = tracks_[i];
        const double frames = frame.index - track.frame;
        const Vector stride = (scene.placeOf(*circle) - track.place) / frames;
        facts[*circle].track = track.number;
        facts[*circle].stride = {static_cast<float>(stride.real()), static_cast<float>(stride.imag()),
                                 static_cast<float>((frame.time - track.time) / frames)};
        track = {track.number,
                 scene.placeOf(*circle),
                 track.sightings > 1 ? (track.velocity + stride) / 2.0 : stride,
                 (track.radius + circles[*circle].radius) / 2,
                 track.sightings + 1,
                 frame.index,
                 frame.time};
    }
    for (int circle = 0; circle < std::ssize(circles); ++circle) {
        if (facts[circle].track > 0)
            continue;
        facts[circle].track = ++lastNumber_;
        tracks_.push_back({lastNumber_, scene.placeOf(circle), {}, circles[circle].radius, 1, frame.index, frame.time});
    }
}

} // namespace ocellus
