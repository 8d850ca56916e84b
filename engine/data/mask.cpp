#include "engine/data/mask.h"

#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

namespace ocellus::inline data {
namespace {

/// An end of the vertical edge at a run's left or right side. Lines and x count pixel corners.
struct EdgeEnd {
    int line, x;
    bool isRightSide;
    std::size_t id; ///< The two ends of an edge differ in the lowest bit

    auto operator<=>(const EdgeEnd&) const = default;
};

} // namespace

Mask Mask::of(GridSize size, std::vector<Chord> chords, ScaleOffset mapping)
{
    std::ranges::sort(chords, {}, [](const Chord& chord) { return std::tie(chord.z, chord.y, chord.left); });
    Storage storage{size};
    std::vector<Run>& runs = storage.runs;
    for (const auto [left, right, y, z] : chords) {
        const auto rowStart = static_cast<std::uint32_t>((z * size.height + y) * size.width);
        if (!runs.empty() && runs.back().start >= rowStart && runs.back().start + runs.back().length >= rowStart + left)
            runs.back().length = std::max(runs.back().length, rowStart + right - runs.back().start);
        else if (right > left)
            runs.push_back({rowStart + left, static_cast<std::uint32_t>(right - left)});
    }
    const auto count = static_cast<std::uint32_t>(runs.size());
    return {std::make_shared<const Storage>(std::move(storage)), 0, count, mapping};
}

std::span<const Run> Mask::runs() const
{
    return storage_ ? std::span(storage_->runs).subspan(first_, count_) : std::span<const Run>();
}

std::span<const Run> Mask::runsIn(int slice) const
{
    const std::int64_t pixels = std::int64_t{gridSize().width} * gridSize().height;
    return {std::ranges::lower_bound(runs(), slice * pixels, {}, &Run::start),
            std::ranges::lower_bound(runs(), (slice + 1) * pixels, {}, &Run::start)};
}

Chord Mask::chordOf(Run run) const
{
    const auto [width, height, depth] = storage_->size;
    const auto row = static_cast<int>(run.start) / width;
    const int left = static_cast<int>(run.start) - row * width;
    return {left, left + static_cast<int>(run.length), depth > 1 ? row % height : row, depth > 1 ? row / height : 0};
}

std::vector<Chord> Mask::chords() const
{
    std::vector<Chord> all(count_);
    std::ranges::transform(runs(), all.begin(), [this](Run run) { return chordOf(run); });
    return all;
}

std::size_t Mask::pixelCount() const
{
    return std::transform_reduce(runs().begin(), runs().end(), std::size_t{0}, std::plus(), std::mem_fn(&Run::length));
}

Box Mask::bounds() const
{
    Box box{std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
    for (const Run run : runs()) {
        const Chord chord = chordOf(run);
        box = {std::min(box.left, chord.left), std::min(box.top, chord.y), std::max(box.right, chord.right),
               std::max(box.bottom, chord.y + 1)};
    }
    return empty() ? Box() : box;
}

bool Mask::contains(Point point, int slice) const
{
    const auto [width, height, depth] = gridSize();
    const Point own = mapping_.inverse().apply(point);
    const double x = std::floor(own.x + 0.5);
    const double y = std::floor(own.y + 0.5);
    const bool isInGrid = x >= 0 && y >= 0 && x < width && y < height && slice >= 0 && slice < depth;
    if (!isInGrid)
        return false;
    const auto pixel = static_cast<std::uint32_t>((slice * height + y) * width + x);
    const auto after = std::ranges::upper_bound(runs(), pixel, {}, &Run::start);
    return after != runs().begin() && pixel - std::prev(after)->start < std::prev(after)->length;
}

std::pair<Point, int> Mask::innerPoint() const
{
    const Chord longest = chordOf(std::ranges::max(runs(), {}, &Run::length));
    const int middle = (longest.left + longest.right) / 2;
    return {mapping_.apply({static_cast<float>(middle), static_cast<float>(longest.y)}), longest.z};
}

std::vector<std::vector<Point>> Mask::outlines(int slice) const
{
    // Along each line between two rows, horizontal edges join the ends of the vertical ones in pairs. Where two pixels
    // meet at a corner, the left side sorts first, which keeps them in one outline.
    std::vector<EdgeEnd> ends;
    for (const Run run : runsIn(slice)) {
        const Chord chord = chordOf(run);
        for (const bool isRightSide : {false, true}) {
            for (const int line : {chord.y, chord.y + 1})
                ends.push_back({line, isRightSide ? chord.right : chord.left, isRightSide, ends.size()});
        }
    }
    std::ranges::sort(ends);
    std::vector<std::size_t> positionOf(ends.size());
    for (std::size_t i = 0; i < ends.size(); ++i)
        positionOf[ends[i].id] = i;

    const auto cornerAt = [&](std::size_t i) {
        return mapping_.apply({static_cast<float>(ends[i].x) - 0.5F, static_cast<float>(ends[i].line) - 0.5F});
    };
    std::vector<std::vector<Point>> polygons;
    std::vector<bool> isTraced(ends.size() / 2);
    for (std::size_t first = 0; first < ends.size(); first += 2) {
        if (!isTraced[first / 2])
            polygons.emplace_back();
        for (std::size_t from = first; !isTraced[from / 2]; from = positionOf[ends[from ^ 1U].id ^ 1U]) {
            isTraced[from / 2] = true;
            if (ends[from].x != ends[from ^ 1U].x)
                polygons.back().insert(polygons.back().end(), {cornerAt(from), cornerAt(from ^ 1U)});
        }
    }
    return polygons;
}

double Mask::overlapWith(const Mask& other, Point shift) const
{
    const auto across = static_cast<int>(std::lround(shift.x / mapping_.scale));
    const auto down = static_cast<int>(std::lround(shift.y / mapping_.scale));
    std::size_t shared = 0;
    for (std::size_t i = 0, j = 0; i < count_ && j < other.count_;) {
        const Chord a = chordOf(runs()[i]);
        const Chord b = other.chordOf(other.runs()[j]);
        if (a.z == b.z && a.y + down == b.y)
            shared += std::max(0, std::min(a.right + across, b.right) - std::max(a.left + across, b.left));
        ++(std::tuple(a.z, a.y + down, a.right + across) < std::tie(b.z, b.y, b.right) ? i : j);
    }
    return shared == 0 ? 0
                       : static_cast<double>(shared) / static_cast<double>(pixelCount() + other.pixelCount() - shared);
}

bool Mask::operator==(const Mask& other) const
{
    return gridSize() == other.gridSize() && mapping_ == other.mapping_ &&
           (runs().data() == other.runs().data() ? count_ == other.count_ : std::ranges::equal(runs(), other.runs()));
}

} // namespace ocellus::inline data
