#include "engine/analysis/tracker.h"

#include "engine/analysis/assignment.h"
#include "engine/analysis/common_move.h"
#include "engine/analysis/quantities.h"
#include "engine/analysis/regions.h"
#include "engine/analysis/statistics.h"

#include <numbers>
#include <utility>

namespace ocellus::analysis {

/// What is tracked of a detection. The radius is half its size.
struct Target {
    float x, y, radius;
    Mask mask;
};

namespace {

// Costs are negative log probabilities.
constexpr double birthAtBorderCost = 1;
constexpr double birthCost = 6;
constexpr double maxJumpCost = 7; ///< Above this, no bounce would be linked, so none could be learnt from.

constexpr double missedFrameCost = 0.5;

constexpr double degreesOfFreedom = 4; ///< Of the Student's t error model, which tolerates occasional large errors
constexpr std::size_t maxCandidates = 16;
/// Medians of chi-squared with 1 and 2 degrees of freedom.
constexpr double chiSquaredMedian1 = 0.455, chiSquaredMedian2 = 1.386;

double squared(double value)
{
    return value * value;
}

double maxMoveAmong(std::span<const Target> particles)
{
    constexpr double inRadii = 4;
    constexpr double min = 20;
    std::vector<double> radii(particles.size());
    std::ranges::transform(particles, radii.begin(), &Target::radius);
    return std::max(inRadii * medianOf(std::move(radii)), min);
}

/// The relative spread of the particles' sizes. With few particles, it is assumed to be wide.
double sizeSpreadAmong(std::span<const Target> particles)
{
    constexpr double wide = 0.3;
    constexpr double halfWeightCount = 3;
    constexpr double medianOfUnitSizes = 0.674;
    std::vector<double> logs(particles.size());
    std::ranges::transform(particles, logs.begin(), [](const Target& particle) { return std::log(particle.radius); });
    const double middle = medianOf(logs);
    for (double& each : logs)
        each = std::abs(each - middle);
    const auto others = static_cast<double>(particles.size() - 1);
    return std::lerp(wide, medianOf(std::move(logs)) / medianOfUnitSizes, others / (others + halfWeightCount));
}

/// The cost is relative to a match with any other particle, so a size match means little when all sizes are alike.
double sizeCostOf(double expected, double radius, double variance, double sizeSpread)
{
    return std::log(variance / (variance + squared(sizeSpread * expected))) / 2 +
           (degreesOfFreedom + 1) / 2 * std::log1p(squared(radius - expected) / (degreesOfFreedom * variance));
}

std::vector<Target> targetsIn(const Table& table)
{
    constexpr double pointDiameter = 6;
    constexpr double minDiameter = 1;
    const std::vector<double> diameters =
        table.schema().hasSize() ? sizesOf(table, {}) : std::vector(table.size(), pointDiameter);
    const std::span<const Mask> masks = table.masks();
    std::vector<Target> targets;
    for (const Point centre : table.centres()) {
        const std::size_t row = targets.size();
        targets.push_back({centre.x, centre.y, static_cast<float>(std::max(diameters[row], minDiameter) / 2),
                           masks.empty() ? Mask() : masks[row]});
    }
    return targets;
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

/// One frame's particles, sorted into horizontal bands for fast neighbour search.
struct Tracker::Scene {
    Scene(std::span<const Target> all, const Box& visible, double farthest)
        : particles(all), view(visible), maxMove(farthest), sizeSpread(sizeSpreadAmong(all))
    {
        for (int i = 0; i < std::ssize(particles); ++i)
            sorted.emplace_back(bandOf(particles[i].y), particles[i].x, i);
        std::ranges::sort(sorted);
    }

    int bandOf(double y) const { return static_cast<int>(std::floor(y / std::max(maxMove, 1.0))); }
    Vector positionOf(int particle) const { return {particles[particle].x, particles[particle].y}; }

    template <typename Visit>
    void forEachNear(Vector position, double maxDistance, Visit visit) const
    {
        for (int band = bandOf(position.imag() - maxDistance); band <= bandOf(position.imag() + maxDistance); ++band) {
            const auto end = std::ranges::lower_bound(sorted, Entry(band, position.real() + maxDistance, INT32_MAX));
            for (auto at = std::ranges::lower_bound(sorted, Entry(band, position.real() - maxDistance, 0)); at != end;
                 ++at)
                visit(std::get<2>(*at));
        }
    }

    bool crossesBorder(Vector position, double radius) const
    {
        const double inset = std::min({position.real() - view.left, view.right - position.real(),
                                       position.imag() - view.top, view.bottom - position.imag()});
        if (inset > radius + 2) // Nearly all are, and the exact test is slow.
            return false;
        return touchesEdge(Ellipse::of({static_cast<float>(position.real()), static_cast<float>(position.imag()),
                                        static_cast<float>(radius)}),
                           view);
    }

    /// A particle that is largely out of view is fitted to a short arc, so its position and size are uncertain.
    bool isUncertain(int particle) const
    {
        const Mask& mask = particles[particle].mask;
        return mask.empty() ? crossesBorder(positionOf(particle), particles[particle].radius / 2) : touchesEdge(mask);
    }

    /// Whether a particle is crossing the border. One that only touches it, with no flow, is not.
    bool isAtBorder(Vector position, double radius, Vector shift) const
    {
        return crossesBorder(position, radius / 2) ||
               crossesBorder(position + shift, std::min(radius, radius / 2 + std::abs(shift)));
    }

    using Entry = std::tuple<int, double, int>; ///< The band, x, and the particle

    std::span<const Target> particles;
    Box view;
    double maxMove;
    double sizeSpread;
    std::vector<Entry> sorted;
};

Tracker::Vector Tracker::expectedMoveOf(const Track& track) const
{
    return track.observations > 1 ? model_.inertia() * track.velocity : model_.flow;
}

double Tracker::errorVarianceOf(const Track& track, const Scene& scene) const
{
    const double unknown = squared(scene.maxMove / 3);
    const double learnt =
        track.observations > 1 ? model_.errorVariance.value_or(unknown / 4) : model_.flowVariance.value_or(unknown);
    // Errors in steady motion accumulate faster than the steps of a random walk.
    return (learnt + squared(0.25 + (track.hasJumped ? 0.4 : 0.05) *
                                        std::abs(track.observations > 1 ? track.velocity : model_.flow))) *
           std::pow(periodsSince(track), 1 + 1.5 * model_.inertia());
}

bool Tracker::isJump(const Track& track, Vector position, const Scene& scene) const
{
    constexpr double deviations = 5;
    const Vector expected = track.position + periodsSince(track) * expectedMoveOf(track);
    return track.observations > 1 &&
           std::norm(position - expected) > squared(deviations) * errorVarianceOf(track, scene);
}

/// An unpredicted move may go anywhere, but most are bounces, which keep their speed.
double Tracker::jumpCostOf(const Track& track, Vector position, const Scene& scene) const
{
    const double frames = periodsSince(track);
    const double bounce = frames * std::min(1.25 * std::abs(track.velocity) + 1, scene.maxMove);
    const double maxDistance = std::abs(position - track.position) <= bounce ? bounce : frames * scene.maxMove;
    return std::min(std::log(model_.moves / model_.jumps), maxJumpCost) +
           std::log(squared(maxDistance / scene.maxMove) / frames);
}

/// Favours a particle that covers the pixels where the track is expected, and penalises one of another shape.
double Tracker::overlapGainOf(const Track& track, int particle, const Scene& scene) const
{
    constexpr double overlapGain = 6;
    constexpr double shapeCost = 3;
    const Mask& mask = scene.particles[particle].mask;
    if (mask.empty() || mask.gridSize() != track.mask.gridSize())
        return 0;
    const auto overlapAfter = [&](Vector move) {
        return track.mask.overlapWith(mask, {static_cast<float>(move.real()), static_cast<float>(move.imag())});
    };
    const bool isWhole = !track.isUncertain && !scene.isUncertain(particle);
    return overlapGain * overlapAfter(periodsSince(track) * expectedMoveOf(track)) -
           (isWhole ? shapeCost * (1 - overlapAfter(scene.positionOf(particle) - track.position)) : 0);
}

std::vector<AssignmentEdge> Tracker::candidatesOf(const Track& track, const Scene& scene) const
{
    constexpr double uncertainFraction = 0.15;
    const double frames = periodsSince(track);
    const Vector expected = track.position + frames * expectedMoveOf(track);
    const double errorVariance = errorVarianceOf(track, scene);
    const double sizeVariance = model_.sizeVariance.value_or(0) + squared(0.1 + 0.01 * track.radius);
    const double uniformCost = std::log(std::numbers::pi * squared(scene.maxMove));
    // Ignore a mean flow that is small compared with the spread of the velocities.
    const Vector meanFlow = std::abs(model_.flow) > 2 * std::sqrt(model_.flowVariance.value_or(0)) ? model_.flow : 0;
    const bool mayHaveLeft = scene.isAtBorder(track.position, track.radius, frames * meanFlow) ||
                             (frames > 1 && scene.crossesBorder(expected, 0));

    std::vector<AssignmentEdge> candidates;
    scene.forEachNear(
        track.position,
        frames > 1 ? std::abs(expected - track.position) + scene.maxMove * std::sqrt(frames) : scene.maxMove,
        [&](int particle) {
            const Vector position = scene.positionOf(particle);
            if (std::abs(position - track.position) > frames * scene.maxMove)
                return;
            const double radius = scene.particles[particle].radius;
            const double extraVariance =
                track.isUncertain || scene.isUncertain(particle) ? squared(uncertainFraction * radius) : 0;
            const double variance = errorVariance + extraVariance;
            double moveCost =
                std::log(2 * std::numbers::pi * variance) - uniformCost +
                (degreesOfFreedom + 2) / 2 * std::log1p(std::norm(position - expected) / (degreesOfFreedom * variance));
            const bool isAtBorder = mayHaveLeft || scene.isAtBorder(position, radius, -meanFlow);
            moveCost = std::min(moveCost, jumpCostOf(track, position, scene));
            const double gain = (isAtBorder ? birthAtBorderCost : birthCost) - moveCost -
                                sizeCostOf(track.radius, radius, sizeVariance + extraVariance, scene.sizeSpread) -
                                missedFrameCost * (now_.index - track.seen.index - 1) +
                                overlapGainOf(track, particle, scene);
            if (gain > 0)
                candidates.push_back({particle, gain});
        });
    std::ranges::stable_sort(candidates, std::greater(), &AssignmentEdge::gain);
    return {candidates.begin(),
            candidates.begin() + static_cast<std::ptrdiff_t>(std::min(candidates.size(), maxCandidates))};
}

std::vector<std::optional<int>> Tracker::linksIn(const Scene& scene) const
{
    std::vector<std::vector<AssignmentEdge>> candidates(tracks_.size());
    std::ranges::transform(tracks_, candidates.begin(), [&](const Track& track) { return candidatesOf(track, scene); });
    return solveAssignment(candidates, static_cast<int>(scene.particles.size()));
}

/// In a crowd that moves further than its spacing, each particle's nearest neighbour is the wrong one.
void Tracker::findCommonMove(const Scene& scene)
{
    std::vector<Vector> moves;
    std::size_t origins = 0;
    constexpr std::size_t maxOrigins = 200;
    for (std::size_t i = 0; i < tracks_.size(); i += ceilDiv(tracks_.size(), maxOrigins)) {
        const Track& track = tracks_[i];
        if (periodsSince(track) > 1)
            continue;
        ++origins;
        scene.forEachNear(track.position, scene.maxMove, [&](int particle) {
            if (const Vector move = scene.positionOf(particle) - track.position; std::abs(move) <= scene.maxMove)
                moves.push_back(move);
        });
    }
    std::vector<double> radii(scene.particles.size());
    std::ranges::transform(scene.particles, radii.begin(), &Target::radius);
    const double tolerance = std::max(medianOf(std::move(radii)) / 4, 1.5);
    if (const std::optional<Vector> common = commonMoveAmong(moves, origins, tolerance, scene.maxMove)) {
        model_.flow = *common;
        model_.flowVariance = squared(tolerance / 2);
    }
}

void Tracker::learnFlow(std::span<const std::optional<int>> links, const Scene& scene)
{
    constexpr std::size_t minMoves = 5;
    std::vector<double> across;
    std::vector<double> down;
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (!links[i] || periodsSince(tracks_[i]) > 1)
            continue;
        const Vector move = scene.positionOf(*links[i]) - tracks_[i].position;
        across.push_back(move.real());
        down.push_back(move.imag());
    }
    if (across.size() < minMoves)
        return;
    model_.flow = {medianOf(across), medianOf(down)};
    std::vector<double> residuals(across.size());
    std::ranges::transform(across, down, residuals.begin(),
                           [this](double x, double y) { return std::norm(Vector(x, y) - model_.flow); });
    blend(model_.flowVariance, std::move(residuals), chiSquaredMedian2);
}

void Tracker::learn(std::span<const std::optional<int>> links, const Scene& scene)
{
    constexpr double memory = 0.9;
    std::vector<double> errors;
    std::vector<double> sizeChanges;
    double velocityCorrelation = 0;
    double velocityPower = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Track& track = tracks_[i];
        const std::optional<int> particle = links[i];
        if (!particle || periodsSince(track) > 1)
            continue;
        const Vector move = scene.positionOf(*particle) - track.position;
        sizeChanges.push_back(squared(scene.particles[*particle].radius - track.radius));
        if (track.observations > 1) {
            errors.push_back(std::norm(move - expectedMoveOf(track)));
            model_.jumps += isJump(track, scene.positionOf(*particle), scene) ? 1 : 0;
            ++model_.moves;
            velocityCorrelation += (move * std::conj(track.velocity)).real();
            velocityPower += std::norm(track.velocity);
        }
    }
    if (sizeChanges.empty())
        return;
    model_.velocityCorrelation = memory * model_.velocityCorrelation + velocityCorrelation;
    model_.velocityPower = std::max(memory * model_.velocityPower + velocityPower, 1e-6);
    blend(model_.errorVariance, std::move(errors), chiSquaredMedian2);
    blend(model_.sizeVariance, std::move(sizeChanges), chiSquaredMedian1);
    learnFlow(links, scene);
}

void Tracker::advanceTo(const Frame& frame)
{
    constexpr double jitter = 0.3;
    constexpr double maxPeriods = 1000; // Bounds the search. After so long a pause, no prediction holds anyway.
    if (std::exchange(sequenceStart_, frame.sequenceStart()) != frame.sequenceStart()) {
        tracks_.clear();
        model_ = {};
        now_ = {frame.timePoint(), frame.time};
    }
    // Particles move on while a camera drops frames, so their motion is predicted by time.
    const double elapsed = std::min(std::floor((frame.time - now_.time) * frame.rate.value_or(0) + jitter), maxPeriods);
    now_ = {frame.timePoint(), frame.time,
            now_.periods + std::max({1.0, 1.0 * (frame.timePoint() - now_.index), elapsed})};
    std::erase_if(tracks_,
                  [&](const Track& track) { return frame.timePoint() - track.seen.index - 1 > options_.maxGap; });
}

void Tracker::addColumns(Table& table)
{
    table.edit<std::int32_t>(fields::track);
    for (const Field& field : {fields::moveX, fields::moveY, fields::moveSeconds})
        table.edit(field);
}

void Tracker::link(FrameResult& result, const Box& view, int& lastNumber)
{
    advanceTo(result.frame);
    Table* table = result.detections.tracked();
    if (!table)
        return;
    addColumns(*table);
    if (table->empty())
        return;

    const std::vector<Target> particles = targetsIn(*table);
    std::optional<double> maxMove = options_.maxMove;
    if (const std::optional<PixelSize>& pixel = result.frame.pixelSize; options_.maxMoveMicrometres && pixel)
        maxMove = *options_.maxMoveMicrometres / std::sqrt(pixel->x * pixel->y);
    const Scene scene(particles, view, maxMove ? *maxMove : maxMoveAmong(particles));
    if (!maxMove)
        result.detections.automatic.push_back({"max-move", scene.maxMove, options_.step});
    if (!model_.flowVariance)
        findCommonMove(scene);
    // The first links have no motion model. Estimating the flow from them corrects the wrong ones.
    constexpr int firstRounds = 3;
    for (int round = model_.flowVariance ? firstRounds : 0; round < firstRounds; ++round)
        learnFlow(linksIn(scene), scene);
    const std::vector<std::optional<int>> links = linksIn(scene);
    learn(links, scene);

    const std::span<std::int32_t> numbers = table->edit<std::int32_t>(fields::track);
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::optional<int> particle = links[i];
        if (!particle)
            continue;
        Track& track = tracks_[i];
        const double frames = periodsSince(track);
        const Vector displacement = (scene.positionOf(*particle) - track.position) / frames;
        numbers[*particle] = track.number;
        table->edit(fields::moveX)[*particle] = static_cast<float>(displacement.real());
        table->edit(fields::moveY)[*particle] = static_cast<float>(displacement.imag());
        table->edit(fields::moveSeconds)[*particle] = static_cast<float>((now_.time - track.seen.time) / frames);
        const bool jumps = isJump(track, scene.positionOf(*particle), scene);
        // A bounce between two frames shortens the displacement, but not the speed.
        const Vector kept = jumps ? std::polar(std::abs(track.velocity), std::arg(displacement)) : track.velocity;
        track = {track.number,
                 scene.positionOf(*particle),
                 track.observations > 1 && !track.hasJumped ? (kept + displacement) / 2.0 : displacement,
                 std::lerp(track.radius, particles[*particle].radius, track.isUncertain ? 1 : 0.5),
                 track.observations + 1,
                 now_,
                 scene.isUncertain(*particle),
                 jumps,
                 particles[*particle].mask};
    }
    for (int particle = 0; particle < std::ssize(particles); ++particle) {
        if (numbers[particle] > 0)
            continue;
        numbers[particle] = ++lastNumber;
        tracks_.push_back({lastNumber,
                           scene.positionOf(particle),
                           {},
                           particles[particle].radius,
                           1,
                           now_,
                           scene.isUncertain(particle),
                           false,
                           particles[particle].mask});
    }
}

} // namespace ocellus::analysis
