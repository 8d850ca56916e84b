#include "engine/verify/pairing.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>
#include <span>

namespace ocellus {
namespace {

float distance(Point a, Point b)
{
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// `gap` is in pixels, and two findings within `reach` are the same. `middle` is then within that reach too.
template <typename Finding>
struct Rule;

template <>
struct Rule<Circle> {
    static constexpr float reach = 0.5F, spareShare = 0.15F;
    static Point middle(const Circle& circle, Size /*picture*/) { return {circle.x, circle.y}; }
    static float gap(const Circle& a, const Circle& b, Size /*picture*/) { return gapBetween(a, b); }
};

template <>
struct Rule<Line> {
    static constexpr float reach = 2, spareShare = 0.1F;

    /// So far along it from its nearest point to the picture's centre.
    static Point pointOf(const Line& line, Size picture, float along)
    {
        const float angle = line.theta * std::numbers::pi_v<float> / 180;
        const Point normal{std::cos(angle), std::sin(angle)};
        const Point centre{static_cast<float>(picture.width) / 2, static_cast<float>(picture.height) / 2};
        const float off = line.rho - centre.x * normal.x - centre.y * normal.y;
        return {centre.x + off * normal.x - along * normal.y, centre.y + off * normal.y + along * normal.x};
    }

    static Point middle(const Line& line, Size picture) { return pointOf(line, picture, 0); }
    static float gap(const Line& a, const Line& b, Size picture)
    {
        const auto half = static_cast<float>(std::min(picture.width, picture.height)) / 2;
        const float way = std::abs(a.theta - b.theta) > 90 ? -1 : 1;
        return std::max(distance(pointOf(a, picture, half), pointOf(b, picture, way * half)),
                        distance(pointOf(a, picture, -half), pointOf(b, picture, -way * half)));
    }
};

template <>
struct Rule<Segment> {
    static constexpr float reach = 4, spareShare = 0.1F;
    static Point middle(const Segment& segment, Size /*picture*/)
    {
        return {(segment.x1 + segment.x2) / 2, (segment.y1 + segment.y2) / 2};
    }
    static float gap(const Segment& a, const Segment& b, Size /*picture*/) { return gapBetween(a, b); }
};

template <>
struct Rule<Keypoint> {
    static constexpr float reach = 0.5F, spareShare = 0.05F;
    static Point middle(const Keypoint& keypoint, Size /*picture*/) { return {keypoint.x, keypoint.y}; }

    /// Ten degrees, or a tenth of its size, count as much as the reach.
    static float gap(const Keypoint& a, const Keypoint& b, Size /*picture*/)
    {
        return std::max({distance({a.x, a.y}, {b.x, b.y}), reach * 10 * std::abs(a.size / b.size - 1),
                         reach * std::abs(std::remainder(a.angle - b.angle, 360.0F)) / 10});
    }
};

template <>
struct Rule<Object> {
    static constexpr float reach = 3, spareShare = 0;
    static Point middle(const Object& object, Size /*picture*/) { return {object.x, object.y}; }
    static float gap(const Object& a, const Object& b, Size /*picture*/)
    {
        float most = 0;
        for (std::size_t corner = 0; corner < a.corners.size(); ++corner)
            most = std::max(most, distance(a.corners.at(corner), b.corners.at(corner)));
        return most;
    }
};

/// Descriptors have a length of one.
bool describeAlike(const Descriptors& some, std::size_t one, const Descriptors& others, std::size_t other)
{
    constexpr float reach = 0.1F;
    float squares = 0;
    for (std::size_t i = 0; some.length == others.length && i < some.length; ++i)
        squares += std::pow(some.values.at(one * some.length + i) - others.values.at(other * some.length + i), 2.0F);
    return squares <= reach * reach;
}

template <typename Finding>
class Pairing {
public:
    Pairing(const Findings& got, const Findings& expected, Size picture) : picture_(picture)
    {
        const std::vector<Finding> found = (got.*Schema<Finding>::list).value_or(std::vector<Finding>());
        const std::vector<Finding>& wanted = *(expected.*Schema<Finding>::list);
        std::multimap<float, std::size_t> free;
        for (std::size_t i = 0; i < wanted.size(); ++i)
            free.emplace(Rule<Finding>::middle(wanted[i], picture).x, i);
        for (std::size_t i = 0; i < found.size(); ++i) {
            const auto gapTo = [&](const auto& entry) {
                const bool isAlike = !std::is_same_v<Finding, Keypoint> ||
                                     describeAlike(got.descriptors, i, expected.descriptors, entry.second);
                return isAlike ? Rule<Finding>::gap(found[i], wanted[entry.second], picture) : 2 * reach;
            };
            const float x = Rule<Finding>::middle(found[i], picture).x;
            const auto end = free.upper_bound(x + reach);
            const auto nearest =
                std::isnan(x) ? end : std::ranges::min_element(free.lower_bound(x - reach), end, {}, gapTo);
            if (nearest == end || !(gapTo(*nearest) <= reach)) {
                extra_.push_back(found[i]);
                continue;
            }
            largestGap_ = std::max(largestGap_, gapTo(*nearest));
            ++pairs_;
            free.erase(nearest);
        }
        for (const auto& [x, i] : free)
            missing_.push_back(wanted[i]);
    }

    FindingsDifference judge(const Doubt& doubt) &&
    {
        std::string text = fmt::format("{} {} within {} px, the furthest by {:.2g}", pairs_,
                                       pairs_ == 1 ? fmt::format("{} pairs", Schema<Finding>::one)
                                                   : fmt::format("{} pair", Schema<Finding>::many),
                                       reach, largestGap_);
        if (!extra_.empty() || !missing_.empty())
            text += fmt::format("; {} only on the device and {} only in the reference", extra_.size(), missing_.size());
        constexpr std::size_t fewStrays = 3;
        const bool isHopeless = std::max(extra_.size(), missing_.size()) > fewStrays + 2 * pairs_;
        if (!isHopeless) {
            std::erase_if(extra_,
                          [&](const Finding& one) { return isOnBrink(one, doubt.score, doubt.got, doubt.expected); });
            std::erase_if(missing_,
                          [&](const Finding& one) { return isOnBrink(one, doubt.score, doubt.expected, doubt.got); });
        }
        const std::size_t unpaired = std::max(extra_.size(), missing_.size());
        if (static_cast<float>(unpaired) <= Rule<Finding>::spareShare * static_cast<float>(pairs_))
            return {true, false, unpaired,
                    doubt.got.empty() ? text : text + ", which come and go when the picture is moved a little"};
        const Point place = Rule<Finding>::middle(missing_.empty() ? extra_.front() : missing_.front(), picture_);
        return {false, isHopeless, unpaired, text + fmt::format(", such as at x {:.1f}, y {:.1f}", place.x, place.y)};
    }

private:
    /// `own` are the nudged runs of the side that found it, and `other` those of the side that did not.
    bool isOnBrink(const Finding& finding, double doubtfulScore, std::span<const Findings> own,
                   std::span<const Findings> other) const
    {
        if constexpr (requires { finding.score; }) {
            if (finding.score > 0 && finding.score < doubtfulScore)
                return true;
        }
        const auto hasIt = [&](const Findings& run) {
            const auto& list = run.*Schema<Finding>::list;
            return list && std::ranges::any_of(*list, [&](const Finding& any) {
                       return Rule<Finding>::gap(finding, any, picture_) <= reach;
                   });
        };
        // A keypoint that both have was left over for its descriptor.
        return !std::ranges::all_of(own, hasIt) ||
               (!std::is_same_v<Finding, Keypoint> && std::ranges::any_of(other, hasIt));
    }

    static constexpr float reach = Rule<Finding>::reach;

    Size picture_;
    std::size_t pairs_ = 0;
    float largestGap_ = 0;
    std::vector<Finding> extra_, missing_;
};

} // namespace

float gapBetween(const Circle& a, const Circle& b)
{
    return std::max(distance({a.x, a.y}, {b.x, b.y}), std::abs(a.radius - b.radius));
}

float gapBetween(const Segment& a, const Segment& b)
{
    return std::min(std::max(distance({a.x1, a.y1}, {b.x1, b.y1}), distance({a.x2, a.y2}, {b.x2, b.y2})),
                    std::max(distance({a.x1, a.y1}, {b.x2, b.y2}), distance({a.x2, a.y2}, {b.x1, b.y1})));
}

FindingsDifference compareFindings(const Findings& got, const Findings& expected, Size picture, const Doubt& doubt)
{
    FindingsDifference all;
    expected.forEachList([&]<typename Finding>(const std::vector<Finding>& /*list*/) {
        const FindingsDifference one = Pairing<Finding>(got, expected, picture).judge(doubt);
        all = {all.agrees && one.agrees, all.isHopeless || one.isHopeless, all.unpaired + one.unpaired,
               all.description + (all.description.empty() ? "" : "; ") + one.description};
    });
    return all;
}

} // namespace ocellus
