#include "engine/io/nd2/nd2_experiment.h"

#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"

#include <algorithm>

namespace ocellus::io {
namespace {

enum class Nd2LoopType {
    Time = 1,
    Points = 2,
    Slices = 4,
    Spectrum = 6,
    TimePhases = 8,
    ManualTime = 9,
    AccurateSlices = 10,
};

/// Some versions put a structure inside a list of one.
const Nd2Value& unwrapped(const Nd2Value& value)
{
    constexpr std::array<std::string_view, 4> wrapperNames{"", "no_name", "i0000000000", "SLxExperiment"};
    const bool isWrapper =
        value.children.size() == 1 && std::ranges::count(wrapperNames, value.children.front().name) > 0;
    return isWrapper ? unwrapped(value.children.front()) : value;
}

/// Whether the user left that item switched on. The flags are a list, or an array of bytes.
bool isSwitchedOn(const Nd2Value& flags, std::size_t item)
{
    if (item < flags.children.size())
        return flags.children[item].number() != 0;
    return item >= flags.text.size() || flags.text[item] != 0;
}

Nd2Loop pointLoopOf(const Nd2Value& parameters, const Nd2Value& flags)
{
    const bool isRelative = parameters["bRelativeXY"].number() != 0;
    const double originX = isRelative ? parameters["dReferenceX"].number() : 0;
    const double originY = isRelative ? parameters["dReferenceY"].number() : 0;
    std::vector<Nd2Point> all;
    for (const Nd2Value& point : parameters["Points"].children) {
        all.push_back({point["dPosName"].text.empty() ? point["pPosName"].text : point["dPosName"].text,
                       {originX + point["dPosX"].number(), originY + point["dPosY"].number()}});
    }
    // Version 2 has a list for each coordinate.
    const std::vector<Nd2Value>& xs = parameters["dPosX"].children;
    const std::vector<Nd2Value>& ys = parameters["dPosY"].children;
    for (std::size_t i = all.size(); i < std::min(xs.size(), ys.size()); ++i)
        all.push_back({{}, {originX + xs[i].number(), originY + ys[i].number()}});

    Nd2Loop loop;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (isSwitchedOn(flags, i))
            loop.points.push_back(all[i]);
    }
    loop.count = all.empty() ? parameters["uiCount"].count() : static_cast<int>(loop.points.size());
    return loop;
}

/// Phases with different periods have no single step.
Nd2Loop phasedLoopOf(const Nd2Value& parameters)
{
    Nd2Loop loop{Nd2Loop::Axis::Time};
    const Nd2Value& flags = parameters["pPeriodValid"];
    for (std::size_t i = 0; const Nd2Value& phase : parameters["pPeriod"].children) {
        if (!isSwitchedOn(flags, i++))
            continue;
        const double step = phase["dPeriod"].number() / 1000;
        loop.step = loop.count == 0 || loop.step == step ? step : 0;
        loop.count = std::min(loop.count + std::min(phase["uiCount"].count(), maxPlanes), maxPlanes);
    }
    return loop;
}

Nd2Loop loopOf(const Nd2Value& level)
{
    const Nd2Value& parameters = unwrapped(level["uLoopPars"]);
    const int count = parameters["uiCount"].count();
    switch (static_cast<Nd2LoopType>(level["eType"].count())) {
    case Nd2LoopType::Time:
    case Nd2LoopType::ManualTime:
        return {Nd2Loop::Axis::Time, count, parameters["dPeriod"].number() / 1000};
    case Nd2LoopType::TimePhases:
        return phasedLoopOf(parameters);
    case Nd2LoopType::Points:
        return pointLoopOf(parameters, level["pItemValid"]);
    case Nd2LoopType::Slices:
    case Nd2LoopType::AccurateSlices: {
        const double range = parameters["dZHigh"].number() - parameters["dZLow"].number();
        const double step = parameters["dZStep"].number();
        return {Nd2Loop::Axis::Slice, count, std::abs(step != 0 ? step : range / std::max(count - 1, 1))};
    }
    case Nd2LoopType::Spectrum:
        return {}; // Its channels are all in one frame.
    }
    return {Nd2Loop::Axis::Series, count};
}

double framesIn(const std::vector<Nd2Loop>& loops)
{
    double frames = 1;
    for (const Nd2Loop& loop : loops)
        frames *= loop.count;
    return frames;
}

/// Where a level has several below it, one for each of its items, the frames are numbered by the longest.
std::vector<Nd2Loop> loopsFrom(const Nd2Value& level)
{
    std::vector<Nd2Loop> loops;
    const auto keepLongest = [&](const Nd2Value& parent) {
        for (const Nd2Value& next : parent["ppNextLevelEx"].children) {
            if (std::vector<Nd2Loop> inner = loopsFrom(unwrapped(next)); framesIn(inner) > framesIn(loops))
                loops = std::move(inner);
        }
    };
    keepLongest(level);
    for (const Nd2Value& phase : unwrapped(level["uLoopPars"])["pSubLoops"].children)
        keepLongest(phase);
    if (Nd2Loop loop = loopOf(level); loop.count > 0)
        loops.push_back(std::move(loop));
    return loops;
}

} // namespace

Nd2Experiment::Nd2Experiment(const Nd2Value& description) : loops_(loopsFrom(description)) {}

Nd2Experiment::Position Nd2Experiment::positionOf(int frame) const
{
    Position position;
    const std::array coordinates{&position.series, &position.slice, &position.time};
    std::array<std::int64_t, 3> strides{1, 1, 1};
    for (const Nd2Loop& loop : loops_) {
        const auto axis = static_cast<std::size_t>(loop.axis);
        const int index = frame % loop.count;
        frame /= loop.count;
        *coordinates.at(axis) += index * strides.at(axis);
        // No frame's number reaches the limit, so clamping there changes no position.
        strides.at(axis) = std::min<std::int64_t>(strides.at(axis) * loop.count, maxPlanes);
        if (!loop.points.empty())
            position.point = &loop.points[index];
    }
    position.time += frame * strides.back();
    return position;
}

std::optional<double> Nd2Experiment::stepAlong(Nd2Loop::Axis axis) const
{
    const auto loop = std::ranges::find(loops_, axis, &Nd2Loop::axis);
    return loop == loops_.end() ? std::nullopt : ifPositive(loop->step);
}

} // namespace ocellus::io
