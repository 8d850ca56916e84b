#include "engine/analysis/containment.h"

#include "engine/analysis/particle_table.h"

#include <cmath>

namespace ocellus::analysis {
namespace {

/// Each row's pixel in the mask's grid, counted as Run::start is, and the row. Sorted.
std::vector<std::pair<std::uint32_t, int>> pixelsOf(const Table& points, const Mask& onGrid)
{
    const auto [width, height, depth] = onGrid.gridSize();
    std::vector<std::pair<std::uint32_t, int>> pixels;
    for (int row = 0; const Point centre : points.centres()) {
        const Point own = onGrid.mapping().inverse().apply(centre);
        const long x = std::lround(own.x);
        const long y = std::lround(own.y);
        const long z = std::lround(points.number(Role::Z, row).value_or(0));
        if (x >= 0 && y >= 0 && x < width && y < height)
            pixels.emplace_back((z * height + y) * width + x, row);
        ++row;
    }
    std::ranges::sort(pixels);
    return pixels;
}

void countInside(Table& particles, Table& points)
{
    const std::span counts =
        particles.edit<std::int32_t>({points.schema().name, Role::Count, Dimension::Count, ColumnType::Integer});
    const std::span owners =
        points.edit<std::int32_t>({particles.schema().singular, Role::None, Dimension::Count, ColumnType::Integer});
    const std::span labels = particles.edit<std::int32_t>(labelField);
    std::ranges::fill(owners, 0);
    std::vector<std::pair<std::uint32_t, int>> pixels;
    const Mask* onGrid = nullptr;
    for (std::size_t row = 0; row < particles.size(); ++row) {
        const Mask& mask = particles.masks()[row];
        if (!onGrid || onGrid->gridSize() != mask.gridSize() || onGrid->mapping() != mask.mapping()) {
            onGrid = &mask;
            pixels = pixelsOf(points, mask);
        }
        counts[row] = 0;
        for (const auto [start, length] : mask.runs()) {
            for (auto inside = std::ranges::lower_bound(pixels, std::pair(start, 0));
                 inside != pixels.end() && inside->first < start + length; ++inside, ++counts[row])
                owners[inside->second] = labels[row];
        }
    }
}

} // namespace

void countInsideParticles(Detections& detections)
{
    for (Table& particles : detections.tables) {
        for (Table& points : detections.tables) {
            if (particles.schema().shape == ShapeKind::Particle && points.schema().shape == ShapeKind::Circle &&
                particles.schema().isVolumetric() == points.schema().isVolumetric())
                countInside(particles, points);
        }
    }
}

} // namespace ocellus::analysis
