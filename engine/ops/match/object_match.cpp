#include "engine/ops/match/object_match.h"

#include <cmath>

namespace ocellus::ops {
namespace {

/// The direction of the reference's x axis at its centre.
constexpr Field objectAngle{"angle", Role::Angle};
constexpr Field objectScale{"scale", Role::Scale};
constexpr Field objectInliers{
    .name = "inliers", .role = Role::Score, .dimension = Dimension::Count, .tolerance = {{.relative = 0.1F}}};
constexpr Field objectHomography{.name = "homography",
                                 .role = Role::Transform,
                                 .type = ColumnType::DoubleList,
                                 .csvNames = "h11,h12,h13,h21,h22,h23,h31,h32,h33"};

constexpr Field objectCorners{
    .name = "corners", .role = Role::Vertices, .type = ColumnType::FloatList, .csvNames = "x1,y1,x2,y2,x3,y3,x4,y4"};
constexpr Field objectMatches{.name = "matches", .role = Role::Matches, .type = ColumnType::FloatList};

constexpr std::array objectFields{fields::x,     fields::y,        objectAngle,   objectScale,
                                  objectInliers, objectHomography, objectCorners, objectMatches};

} // namespace

constexpr Schema objectSchema{{"objects", "object", 0xE07FB5},
                              ShapeKind::Polygon,
                              objectFields,
                              "Inliers are the keypoint matches that agree on the object's position."};

std::array<Point, 4> cornersOf(const Homography& homography, Size reference)
{
    const auto right = static_cast<float>(reference.width - 1);
    const auto bottom = static_cast<float>(reference.height - 1);
    return {transformPoint(homography, {0, 0}), transformPoint(homography, {right, 0}),
            transformPoint(homography, {right, bottom}), transformPoint(homography, {0, bottom})};
}

Table objectTableOf(std::span<const ObjectMatch> objects, Size reference)
{
    const auto right = static_cast<float>(reference.width - 1);
    const auto bottom = static_cast<float>(reference.height - 1);
    Table table(objectSchema, objects.size());
    for (std::size_t row = 0; row < objects.size(); ++row) {
        const ObjectMatch& object = objects[row];
        const auto at = [&](float across, float down) {
            return transformPoint(object.homography, {across * right, down * bottom});
        };
        const Point along{at(1, 0.5).x - at(0, 0.5).x, at(1, 0.5).y - at(0, 0.5).y};
        const Point down{at(0.5, 1).x - at(0.5, 0).x, at(0.5, 1).y - at(0.5, 0).y};
        table.edit(fields::x)[row] = at(0.5, 0.5).x;
        table.edit(fields::y)[row] = at(0.5, 0.5).y;
        table.edit(objectAngle)[row] = std::atan2(along.y, along.x) * 180 / std::numbers::pi_v<float>;
        table.edit(objectScale)[row] = std::sqrt(std::abs(along.x * down.y - along.y * down.x) / (right * bottom));
        table.edit(objectInliers)[row] = static_cast<float>(object.matches.size());
        table.edit<std::vector<double>>(objectHomography)[row].assign(object.homography.begin(),
                                                                      object.homography.end());

        std::vector<float>& corners = table.edit<std::vector<float>>(objectCorners)[row];
        for (const Point corner : cornersOf(object.homography, reference))
            corners.insert(corners.end(), {corner.x, corner.y});
        std::vector<float>& matches = table.edit<std::vector<float>>(objectMatches)[row];
        for (const auto& [from, to] : object.matches)
            matches.insert(matches.end(), {from.x, from.y, to.x, to.y});
    }
    return table;
}

} // namespace ocellus::ops
