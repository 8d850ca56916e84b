#include "engine/diagnostics/verify/detection_tolerance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace ocellus::verify {
namespace {

constexpr float unbounded = std::numeric_limits<float>::infinity();

float distance(Point a, Point b)
{
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// How two shapes of one kind are compared, in pixels. They are paired if `distanceOf` is within `matchRadius`, which
/// implies that their anchors are too, and agree if it is within `tolerance`.
template <typename Type>
struct MatchRule;

template <>
struct MatchRule<Circle> {
    static constexpr float tolerance = 0.25F;
    static float matchRadius(const Circle& circle) { return std::max(2.0F, circle.radius / 4); }
    static float distanceOf(const Circle& a, const Circle& b, Size /*image*/) { return distanceBetween(a, b); }
};

template <>
struct MatchRule<Ellipse> {
    static constexpr float tolerance = 0.25F;
    static float matchRadius(const Ellipse& ellipse) { return std::max(2.0F, ellipse.b / 4); }
    static float distanceOf(const Ellipse& a, const Ellipse& b, Size /*image*/) { return distanceBetween(a, b); }
};

template <>
struct MatchRule<Line> {
    static constexpr float tolerance = 0.5F;
    static float matchRadius(const Line& /*line*/) { return 8; }

    /// The point `along` pixels along the line, measured from its closest point to the image centre.
    static Point pointOf(const Line& line, Size image, float along)
    {
        const float angle = line.theta * std::numbers::pi_v<float> / 180;
        const Point normal{std::cos(angle), std::sin(angle)};
        const Point centre{static_cast<float>(image.width) / 2, static_cast<float>(image.height) / 2};
        const float offset = line.rho - centre.x * normal.x - centre.y * normal.y;
        return {centre.x + offset * normal.x - along * normal.y, centre.y + offset * normal.y + along * normal.x};
    }

    static float distanceOf(const Line& a, const Line& b, Size image)
    {
        const auto half = static_cast<float>(std::min(image.width, image.height)) / 2;
        const float direction = std::abs(a.theta - b.theta) > 90 ? -1 : 1;
        return std::max(distance(pointOf(a, image, half), pointOf(b, image, direction * half)),
                        distance(pointOf(a, image, -half), pointOf(b, image, -direction * half)));
    }
};

template <>
struct MatchRule<Segment> {
    static constexpr float tolerance = 1.5F; // An end moves by whole steps, of up to 1.4 px.
    static float matchRadius(const Segment& segment)
    {
        return distance({segment.x1, segment.y1}, {segment.x2, segment.y2}) / 2;
    }
    static float distanceOf(const Segment& a, const Segment& b, Size /*image*/) { return distanceBetween(a, b); }
};

template <>
struct MatchRule<Keypoint> {
    static constexpr float tolerance = 0.25F;
    static float matchRadius(const Keypoint& /*keypoint*/) { return 2; }
    static float distanceOf(const Keypoint& a, const Keypoint& b, Size /*image*/)
    {
        return distance({a.x, a.y}, {b.x, b.y});
    }
};

template <>
struct MatchRule<Polygon> {
    static constexpr float tolerance = 1;
    static float matchRadius(const Polygon& polygon)
    {
        return distance(polygon.vertices.at(0), polygon.vertices.at(polygon.vertices.size() / 2)) / 4;
    }

    static float distanceOf(const Polygon& a, const Polygon& b, Size /*image*/)
    {
        float max = a.vertices.size() == b.vertices.size() ? distance({a.x, a.y}, {b.x, b.y}) : unbounded;
        for (std::size_t i = 0; i < std::min(a.vertices.size(), b.vertices.size()); ++i)
            max = std::max(max, distance(a.vertices[i], b.vertices[i]));
        return max;
    }
};

template <>
struct MatchRule<Particle> {
    static constexpr float tolerance = 0.25F;
    static float matchRadius(const Particle& /*particle*/) { return 2; }
    static float distanceOf(const Particle& a, const Particle& b, Size /*image*/)
    {
        return distance({a.x, a.y}, {b.x, b.y});
    }
};

template <typename Type>
float anchorXOf(const Type& shape, Size image)
{
    if constexpr (std::is_same_v<Type, Line>)
        return MatchRule<Line>::pointOf(shape, image, 0).x;
    else
        return centreOf(shape)->x;
}

std::optional<FieldTolerance> toleranceOf(const Field& field)
{
    const bool definesShape = field.role != Role::None && field.role != Role::Size && field.role != Role::Score &&
                              field.role != Role::Averaged;
    return field.tolerance || definesShape ? field.tolerance : FieldTolerance{.relative = 0.02F};
}

/// The largest difference in a column that the shape does not cover, as a multiple of its tolerance.
float attributeChange(const Table& got, std::size_t gotRow, const Table& expected, std::size_t expectedRow)
{
    double change = 0;
    for (const Column& wanted : expected.columns()) {
        const std::optional<FieldTolerance> tolerance = toleranceOf(wanted.field);
        if (!tolerance)
            continue;
        const Column* found = got.find(wanted.field.name);
        const std::vector<double> a = found ? found->numbers(gotRow) : std::vector<double>();
        const std::vector<double> b = wanted.numbers(expectedRow);
        if (a.size() != b.size())
            return unbounded;
        double error = 0;
        double norm = 0;
        for (std::size_t i = 0; i < a.size(); ++i) {
            error =
                std::hypot(error, wanted.field.role == Role::Angle ? std::remainder(a[i] - b[i], 360) : a[i] - b[i]);
            norm = std::hypot(norm, b[i]);
        }
        if (std::isnan(error))
            return unbounded;
        change = std::max(change, error == 0 ? 0 : error / (tolerance->absolute + tolerance->relative * norm));
    }
    return static_cast<float>(change);
}

bool hasFiniteNumbers(const Table& table, std::size_t row)
{
    return std::ranges::all_of(table.columns(), [row](const Column& column) {
        return column.field.isList() || std::isfinite(column.number(row).value_or(NAN));
    });
}

/// As in "x 3, y 4, radius 5, score 1".
std::string rowAsText(const Table& table, std::size_t row)
{
    std::string text;
    for (const Column& column : table.columns()) {
        if (!column.field.isList())
            text +=
                fmt::format("{}{} {:.5g}", text.empty() ? "" : ", ", column.field.name, column.numbers(row).front());
    }
    return text;
}

/// Greedy one-to-one matching of two tables' rows, the most similar pair first.
struct Pairing {
    struct Pair {
        float change = unbounded; ///< As a multiple of the tolerance
        std::optional<std::size_t> got;
        std::size_t expected = 0;
    };

    Pairing(const Table& got, const Table& expected, Size image) : ofExpected(expected.size()), isPaired(got.size())
    {
        std::vector<Pair> pairs = std::visit(
            [&](const auto& wanted) { return possiblePairs(got, expected, wanted, image); }, expected.shapes());
        std::ranges::stable_sort(pairs, {}, &Pair::change);
        for (const Pair& pair : pairs) {
            if (ofExpected[pair.expected].got || isPaired[*pair.got])
                continue;
            ofExpected[pair.expected] = pair;
            isPaired[*pair.got] = true;
        }
    }

    template <typename Type>
    static std::vector<Pair> possiblePairs(const Table& got, const Table& expected, const std::vector<Type>& wanted,
                                           Size image)
    {
        using Rule = MatchRule<Type>;
        const std::vector<Type> found = got.shapesAs<Type>();
        std::multimap<float, std::size_t> byX;
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (hasFiniteNumbers(got, i))
                byX.emplace(anchorXOf(found[i], image), i);
        }

        std::vector<Pair> pairs;
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const float matchRadius = Rule::matchRadius(wanted[i]);
            const float x = anchorXOf(wanted[i], image);
            for (auto near = byX.lower_bound(x - matchRadius); near != byX.end() && near->first <= x + matchRadius;
                 ++near) {
                if (const float offset = Rule::distanceOf(found[near->second], wanted[i], image); offset <= matchRadius)
                    pairs.push_back(
                        {std::max(offset / Rule::tolerance, attributeChange(got, near->second, expected, i)),
                         near->second, i});
            }
        }
        return pairs;
    }

    std::vector<Pair> ofExpected;
    std::vector<bool> isPaired; ///< For each row of `got`
};

Table tableOrEmpty(const Detections& detections, const Schema& schema)
{
    const Table* table = detections.find(schema);
    return table ? *table : Table(schema);
}

std::vector<int> rowsThatAre(bool value, const std::vector<bool>& flags)
{
    std::vector<int> rows;
    for (int row = 0; row < std::ssize(flags); ++row) {
        if (flags[row] == value)
            rows.push_back(row);
    }
    return rows;
}

/// The outcome counts for one kind of detection.
struct PairingCounts {
    std::size_t agreeing = 0, explained = 0, lost = 0, changed = 0, added = 0;
    std::string example;

    void countMismatch(std::size_t& count, const std::string& what)
    {
        ++count;
        example = example.empty() ? what : example;
    }

    DetectionDifference summarise(std::string_view one, std::string_view many) const
    {
        std::string text = agreeing == 1 ? fmt::format("1 {} agrees", one) : fmt::format("{} {} agree", agreeing, many);
        if (agreeing + explained + lost + changed + added == 0)
            text = fmt::format("neither the device nor the reference finds any {}", many);
        if (explained > 0)
            text += fmt::format("; {} more differ within the reference's own sensitivity to rounding", explained);
        if (!example.empty())
            text += fmt::format("; {} lost, {} changed and {} added, such as {}", lost, changed, added, example);
        return {lost + changed + added, text};
    }
};

} // namespace

float distanceBetween(const Circle& a, const Circle& b)
{
    return std::max(distance({a.x, a.y}, {b.x, b.y}), std::abs(a.radius - b.radius));
}

float distanceBetween(const Ellipse& a, const Ellipse& b)
{
    // A turn moves the outline in proportion to the difference of the axes, so the angle of a circle does not matter.
    const auto turn = static_cast<float>((a.a - a.b) * std::sin((a.angle - b.angle) * degree));
    return std::max({distance({a.x, a.y}, {b.x, b.y}), std::abs(a.a - b.a), std::abs(a.b - b.b), std::abs(turn)});
}

float distanceBetween(const Segment& a, const Segment& b)
{
    return std::min(std::max(distance({a.x1, a.y1}, {b.x1, b.y1}), distance({a.x2, a.y2}, {b.x2, b.y2})),
                    std::max(distance({a.x1, a.y1}, {b.x2, b.y2}), distance({a.x2, a.y2}, {b.x1, b.y1})));
}

void DetectionTolerance::widen(const Detections& dithered)
{
    for (const Table& wanted : expected_.tables) {
        const Table found = tableOrEmpty(dithered, wanted.schema());
        const Pairing pairing(found, wanted, image_);
        std::vector<float>& changes = changes_[&wanted.schema()];
        changes.resize(wanted.size());
        std::vector<bool> isNew(pairing.isPaired.size(), true);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const auto& pair = pairing.ofExpected[i];
            changes[i] = std::max(changes[i], pair.change);
            if (pair.change <= 1)
                isNew[*pair.got] = false;
        }
        added_.append({{found.selected(rowsThatAre(true, isNew))}});
    }
}

DetectionDifference DetectionTolerance::compareTable(const Table& found, const Table& wanted) const
{
    // A few dithered runs underestimate how much a detection can vary.
    constexpr float margin = 2;
    const Schema& schema = wanted.schema();
    const Pairing pairing(found, wanted, image_);
    const auto changes = changes_.find(&schema);
    PairingCounts counts;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const auto& pair = pairing.ofExpected[i];
        if (pair.change <= 1)
            ++counts.agreeing;
        else if (changes != changes_.end() && pair.change <= margin * changes->second[i])
            ++counts.explained;
        else if (pair.got)
            counts.countMismatch(counts.changed,
                                 fmt::format("({}) for ({})", rowAsText(found, *pair.got), rowAsText(wanted, i)));
        else
            counts.countMismatch(counts.lost, fmt::format("the lost ({})", rowAsText(wanted, i)));
    }

    const Table unpaired = found.selected(rowsThatAre(false, pairing.isPaired));
    const Pairing addedByDither(unpaired, tableOrEmpty(added_, schema), image_);
    for (std::size_t i = 0; i < unpaired.size(); ++i) {
        if (addedByDither.isPaired[i])
            ++counts.explained;
        else
            counts.countMismatch(counts.added, fmt::format("the added ({})", rowAsText(unpaired, i)));
    }
    return counts.summarise(schema.singular, schema.name);
}

DetectionDifference DetectionTolerance::compare(const Detections& got) const
{
    DetectionDifference all;
    for (const Table& wanted : expected_.tables) {
        const DetectionDifference one = compareTable(tableOrEmpty(got, wanted.schema()), wanted);
        all.wrong += one.wrong;
        all.description += (all.description.empty() ? "" : "; ") + one.description;
    }
    return all;
}

} // namespace ocellus::verify
