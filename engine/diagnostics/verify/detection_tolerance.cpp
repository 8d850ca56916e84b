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

float relativeChange(float got, float expected)
{
    return got == expected ? 0 : std::abs(got / expected - 1);
}

/// How two detections of one kind are compared. They are paired if `distanceOf` is within `matchRadius`, which implies
/// that their `anchor` points are too. A pair agrees if the distance is within `tolerance` and `attributeChange` is at
/// most 1. Lengths are in pixels.
template <typename Detection>
struct MatchRule;

template <>
struct MatchRule<Circle> {
    static constexpr float tolerance = 0.25F, scoreTolerance = 0.04F;
    static float matchRadius(const Circle& circle) { return std::max(2.0F, circle.radius / 4); }
    static Point anchor(const Circle& circle, Size /*image*/) { return {circle.x, circle.y}; }
    static float distanceOf(const Circle& a, const Circle& b, Size /*image*/) { return distanceBetween(a, b); }
    static float attributeChange(const Circle& a, const Circle& b)
    {
        return std::abs(a.score - b.score) / scoreTolerance;
    }
};

template <>
struct MatchRule<Line> {
    static constexpr float tolerance = 0.5F, relativeScoreTolerance = 0.04F;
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

    static Point anchor(const Line& line, Size image) { return pointOf(line, image, 0); }
    static float distanceOf(const Line& a, const Line& b, Size image)
    {
        const auto half = static_cast<float>(std::min(image.width, image.height)) / 2;
        const float direction = std::abs(a.theta - b.theta) > 90 ? -1 : 1;
        return std::max(distance(pointOf(a, image, half), pointOf(b, image, direction * half)),
                        distance(pointOf(a, image, -half), pointOf(b, image, -direction * half)));
    }
    static float attributeChange(const Line& a, const Line& b)
    {
        return relativeChange(a.score, b.score) / relativeScoreTolerance;
    }
};

template <>
struct MatchRule<Segment> {
    static constexpr float tolerance = 1.5F, scoreTolerance = 0.04F; // An end moves by whole steps, of up to 1.4 px.
    static float matchRadius(const Segment& segment)
    {
        return distance({segment.x1, segment.y1}, {segment.x2, segment.y2}) / 2;
    }
    static Point anchor(const Segment& segment, Size /*image*/)
    {
        return {(segment.x1 + segment.x2) / 2, (segment.y1 + segment.y2) / 2};
    }
    static float distanceOf(const Segment& a, const Segment& b, Size /*image*/) { return distanceBetween(a, b); }
    static float attributeChange(const Segment& a, const Segment& b)
    {
        return std::abs(a.score - b.score) / scoreTolerance;
    }
};

template <>
struct MatchRule<Keypoint> {
    static constexpr float tolerance = 0.25F, degreesTolerance = 3, relativeTolerance = 0.02F;
    static constexpr float descriptorTolerance = 0.1F; // Descriptors have a length of one.
    static float matchRadius(const Keypoint& /*keypoint*/) { return 2; }
    static Point anchor(const Keypoint& keypoint, Size /*image*/) { return {keypoint.x, keypoint.y}; }
    static float distanceOf(const Keypoint& a, const Keypoint& b, Size /*image*/)
    {
        return distance({a.x, a.y}, {b.x, b.y});
    }
    static float attributeChange(const Keypoint& a, const Keypoint& b)
    {
        return std::max({relativeChange(a.size, b.size) / relativeTolerance,
                         relativeChange(a.response, b.response) / relativeTolerance,
                         std::abs(std::remainder(a.angle - b.angle, 360.0F)) / degreesTolerance});
    }
};

template <>
struct MatchRule<ObjectMatch> {
    static constexpr float tolerance = 1, relativeInliersTolerance = 0.1F;
    static float matchRadius(const ObjectMatch& object) { return distance(object.corners[0], object.corners[2]) / 4; }
    static Point anchor(const ObjectMatch& object, Size /*image*/) { return {object.x, object.y}; }
    static float distanceOf(const ObjectMatch& a, const ObjectMatch& b, Size /*image*/)
    {
        float max = distance({a.x, a.y}, {b.x, b.y});
        for (std::size_t corner = 0; corner < a.corners.size(); ++corner)
            max = std::max(max, distance(a.corners.at(corner), b.corners.at(corner)));
        return max;
    }
    static float attributeChange(const ObjectMatch& a, const ObjectMatch& b)
    {
        return relativeChange(a.inliers, b.inliers) / relativeInliersTolerance;
    }
};

float descriptorDistance(const Descriptors& some, std::size_t one, const Descriptors& others, std::size_t other)
{
    const std::size_t length = others.length;
    if (length > 0 && (some.length != length || (one + 1) * length > some.values.size()))
        return unbounded;
    float squares = 0;
    for (std::size_t i = 0; i < length; ++i)
        squares += std::pow(some.values[one * length + i] - others.values.at(other * length + i), 2.0F);
    return std::isnan(squares) ? unbounded : std::sqrt(squares);
}

template <typename Detection>
std::span<const Detection> listIn(const Detections& detections)
{
    const auto& list = detections.*Schema<Detection>::list;
    return list ? std::span(*list) : std::span<const Detection>();
}

template <typename Detection>
bool hasFiniteFields(const Detection& detection)
{
    return std::ranges::all_of(Schema<Detection>::fields,
                               [&](const auto& field) { return std::isfinite(detection.*field.member); });
}

/// As in "x 3, y 4, radius 5, score 1".
template <typename Detection>
std::string fieldsAsText(const Detection& detection)
{
    std::string text;
    for (const auto& field : Schema<Detection>::fields)
        text += fmt::format("{}{} {:.5g}", text.empty() ? "" : ", ", field.name, detection.*field.member);
    return text;
}

/// Greedy one-to-one matching of two lists, the most similar pair first.
template <typename Detection>
struct Pairing {
    struct Pair {
        float change = unbounded; ///< As a multiple of the tolerance
        std::optional<std::size_t> got;
        std::size_t expected = 0;
    };

    Pairing(const Detections& got, const Detections& expected, Size image)
        : ofExpected(listIn<Detection>(expected).size()), isPaired(listIn<Detection>(got).size())
    {
        std::vector<Pair> pairs = possiblePairs(got, expected, image);
        std::ranges::stable_sort(pairs, {}, &Pair::change);
        for (const Pair& pair : pairs) {
            if (ofExpected[pair.expected].got || isPaired[*pair.got])
                continue;
            ofExpected[pair.expected] = pair;
            isPaired[*pair.got] = true;
        }
    }

    static std::vector<Pair> possiblePairs(const Detections& got, const Detections& expected, Size image)
    {
        using Rules = MatchRule<Detection>;
        const std::span<const Detection> found = listIn<Detection>(got);
        const std::span<const Detection> wanted = listIn<Detection>(expected);
        std::multimap<float, std::size_t> byX;
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (hasFiniteFields(found[i]))
                byX.emplace(Rules::anchor(found[i], image).x, i);
        }
        std::vector<Pair> pairs;
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const float matchRadius = Rules::matchRadius(wanted[i]);
            const float x = Rules::anchor(wanted[i], image).x;
            for (auto near = byX.lower_bound(x - matchRadius); near != byX.end() && near->first <= x + matchRadius;
                 ++near) {
                const Detection& candidate = found[near->second];
                const float offset = Rules::distanceOf(candidate, wanted[i], image);
                if (!(offset <= matchRadius))
                    continue;
                float change = std::max(offset / Rules::tolerance, Rules::attributeChange(candidate, wanted[i]));
                if constexpr (std::is_same_v<Detection, Keypoint>)
                    change =
                        std::max(change, descriptorDistance(got.descriptors, near->second, expected.descriptors, i) /
                                             Rules::descriptorTolerance);
                pairs.push_back({change, near->second, i});
            }
        }
        return pairs;
    }

    std::vector<Pair> ofExpected;
    std::vector<bool> isPaired; ///< For each of `got`
};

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

float distanceBetween(const Segment& a, const Segment& b)
{
    return std::min(std::max(distance({a.x1, a.y1}, {b.x1, b.y1}), distance({a.x2, a.y2}, {b.x2, b.y2})),
                    std::max(distance({a.x1, a.y1}, {b.x2, b.y2}), distance({a.x2, a.y2}, {b.x1, b.y1})));
}

void DetectionTolerance::widen(const Detections& dithered)
{
    expected_.forEachList([&]<typename Detection>(const std::vector<Detection>& wanted) {
        const Pairing<Detection> pairing(dithered, expected_, image_);
        std::vector<float>& changes = changes_[Schema<Detection>::singular];
        changes.resize(wanted.size());
        std::vector<bool> isNew(pairing.isPaired.size(), true);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const auto& pair = pairing.ofExpected[i];
            changes[i] = std::max(changes[i], pair.change);
            if (pair.change <= 1)
                isNew[*pair.got] = false;
        }
        auto& added = added_.*Schema<Detection>::list;
        if (!added)
            added.emplace();
        for (std::size_t i = 0; i < isNew.size(); ++i) {
            if (isNew[i])
                added->push_back(listIn<Detection>(dithered)[i]);
        }
    });
}

template <typename Detection>
DetectionDifference DetectionTolerance::compareList(const Detections& got) const
{
    // A few dithered runs underestimate how much a detection can vary.
    constexpr float margin = 2;
    const std::span<const Detection> found = listIn<Detection>(got);
    const std::span<const Detection> wanted = listIn<Detection>(expected_);
    const Pairing<Detection> pairing(got, expected_, image_);
    const auto changes = changes_.find(Schema<Detection>::singular);
    PairingCounts counts;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const auto& pair = pairing.ofExpected[i];
        if (pair.change <= 1)
            ++counts.agreeing;
        else if (changes != changes_.end() && pair.change <= margin * changes->second[i])
            ++counts.explained;
        else if (pair.got)
            counts.countMismatch(counts.changed,
                                 fmt::format("({}) for ({})", fieldsAsText(found[*pair.got]), fieldsAsText(wanted[i])));
        else
            counts.countMismatch(counts.lost, fmt::format("the lost ({})", fieldsAsText(wanted[i])));
    }

    Detections extras;
    std::vector<Detection>& unpaired = (extras.*Schema<Detection>::list).emplace();
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (!pairing.isPaired[i])
            unpaired.push_back(found[i]);
    }
    const Pairing<Detection> addedByDither(extras, added_, image_);
    for (std::size_t i = 0; i < unpaired.size(); ++i) {
        if (addedByDither.isPaired[i])
            ++counts.explained;
        else
            counts.countMismatch(counts.added, fmt::format("the added ({})", fieldsAsText(unpaired[i])));
    }
    return counts.summarise(Schema<Detection>::singular, Schema<Detection>::plural);
}

DetectionDifference DetectionTolerance::compare(const Detections& got) const
{
    DetectionDifference all;
    expected_.forEachList([&]<typename Detection>(const std::vector<Detection>& /*list*/) {
        const DetectionDifference one = compareList<Detection>(got);
        all.wrong += one.wrong;
        all.description += (all.description.empty() ? "" : "; ") + one.description;
    });
    return all;
}

} // namespace ocellus::verify
