#include "engine/analysis/particle_edits.h"

#include "engine/analysis/mask_measures.h"

#include <opencv2/core/mat.hpp>

namespace ocellus::analysis {
namespace {

bool isCutBy(std::span<const Point> line, Point from, Point to)
{
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        if (crossingOf(line[i], line[i + 1], from, to) != 0)
            return true;
    }
    return false;
}

/// Takes the pixels out of `remaining` that can be reached from `seed` without crossing the line.
std::vector<Chord> takePart(cv::Mat1b& remaining, cv::Point corner, cv::Point seed, std::span<const Point> line)
{
    const auto centreOf = [](cv::Point pixel) {
        return Point{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
    };
    std::vector<Chord> part;
    remaining(seed - corner) = 0;
    for (std::vector open{seed}; !open.empty();) {
        const cv::Point pixel = open.back();
        open.pop_back();
        part.push_back({pixel.x, pixel.x + 1, pixel.y});
        for (int i = 0; i < 9; ++i) {
            const cv::Point next = pixel + cv::Point(i % 3 - 1, i / 3 - 1);
            if (remaining(next - corner) && !isCutBy(line, centreOf(pixel), centreOf(next))) {
                remaining(next - corner) = 0;
                open.push_back(next);
            }
        }
    }
    return part;
}

/// Empty unless the line cuts the mask. No pixel is lost.
std::vector<Mask> partsOf(const Mask& mask, std::vector<Point> line)
{
    for (Point& point : line)
        point = mask.mapping().inverse().apply(point);
    const Box box = mask.bounds();
    const auto [left, right] = std::ranges::minmax(line, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(line, {}, &Point::y);
    if ((cv::Rect2d(box.left - 1, box.top - 1, box.width() + 1, box.height() + 1) &
         cv::Rect2d(left.x - 1, top.y - 1, right.x - left.x + 2, bottom.y - top.y + 2))
            .empty())
        return {};

    const auto partsCutBy = [&](std::span<const Point> cut) {
        const cv::Point corner(box.left - 1, box.top - 1);
        cv::Mat1b remaining = cv::Mat1b::zeros(box.height() + 2, box.width() + 2);
        for (const Chord& chord : mask.chords())
            remaining(cv::Rect(chord.left, chord.y, chord.right - chord.left, 1) - corner) = 1;
        std::vector<Mask> parts;
        for (const Chord& chord : mask.chords()) {
            for (cv::Point pixel(chord.left, chord.y); pixel.x < chord.right; ++pixel.x) {
                if (remaining(pixel - corner))
                    parts.push_back(Mask::of(mask.gridSize(), takePart(remaining, corner, pixel, cut), mask.mapping()));
            }
        }
        return parts;
    };
    // A merged particle may be in parts already.
    std::vector<Mask> parts = partsCutBy(line);
    if (parts.size() <= partsCutBy({}).size())
        parts.clear();
    return parts;
}

Mask unionOf(const Table& table, std::span<const int> rows)
{
    std::vector<Chord> chords;
    for (const int row : rows)
        std::ranges::copy(table.masks()[row].chords(), std::back_inserter(chords));
    const Mask& first = table.masks()[rows.front()];
    return Mask::of(first.gridSize(), std::move(chords), first.mapping());
}

} // namespace

bool ParticleEdit::applyTo(Table& table, Spacing spacing) const
{
    if (kind != Kind::Delete && table.schema().isVolumetric())
        return false;
    std::vector<int> kept;
    std::vector<int> replaced;
    std::vector<Mask> added;
    for (int row = 0; const Mask& mask : table.masks()) {
        const std::vector<Mask> parts = kind == Kind::Split ? partsOf(mask, points) : std::vector<Mask>();
        added.insert(added.end(), parts.begin(), parts.end());
        const auto isInside = [&](Point point) { return mask.contains(point, slice); };
        (kind == Kind::Split ? !parts.empty() : std::ranges::any_of(points, isInside)) ? replaced.push_back(row++)
                                                                                       : kept.push_back(row++);
    }
    if (replaced.size() < (kind == Kind::Merge ? 2 : 1))
        return false;
    if (kind == Kind::Merge)
        added = {unionOf(table, replaced)};

    // New rows take the labels of those that they replace, and then unused ones.
    Table rows = measureMasks(table.schema(), added, spacing);
    rows.setStep(table.step());
    const std::span<const std::int32_t> labels = table.edit<std::int32_t>(labelField);
    std::int32_t unused = std::ranges::max(labels);
    for (std::size_t i = 0; std::int32_t & label : rows.edit<std::int32_t>(labelField))
        label = i < replaced.size() ? labels[replaced[i++]] : ++unused;
    std::ranges::fill(rows.edit<std::int32_t>(fields::manual), 1);
    table = table.selected(kept);
    table.append(std::move(rows));
    return true;
}

} // namespace ocellus::analysis
