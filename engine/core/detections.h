#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

// What detectors find. Pixel centres are at whole numbers, x to the right and y down. Angles are in degrees, and turn
// from x towards y. Kernels write most of these very structs, so they have twins in kernels/.

namespace ocellus {

struct Circle {
    float x, y, radius;
    float score; ///< The share of the rim that is there
    bool operator==(const Circle&) const = default;
};

/// The points where x cos(theta) + y sin(theta) = rho, with theta from 0 up to 180.
struct Line {
    float rho, theta;
    float score; ///< The length that is there, as a share of the picture's diagonal
    bool operator==(const Line&) const = default;
};

struct Segment {
    float x1, y1, x2, y2;
    float score; ///< The share of the stretch between the ends that is there
    bool operator==(const Segment&) const = default;
};

struct Keypoint {
    float x, y;
    float size; ///< The side of the filter that found it
    float angle;
    float response;
    bool operator==(const Keypoint&) const = default;
};

struct Point {
    float x, y;
    bool operator==(const Point&) const = default;
};

/// Row by row.
using Homography = std::array<double, 9>;

/// Where a reference picture appears.
struct ObjectMatch {
    struct Match {
        Point inReference, inFrame;
        bool operator==(const Match&) const = default;
    };

    float x, y;  ///< Of the reference's middle
    float angle; ///< Of its x axis there
    float scale;
    float inliers;                ///< A count
    Homography homography;        ///< From the reference to the frame
    std::array<Point, 4> corners; ///< The centres of its corner pixels, clockwise from the top left
    std::vector<Match> matches;   ///< The inliers, to show

    static ObjectMatch of(const Homography& homography, std::array<int, 2> referenceSize, std::vector<Match> matches);
    bool operator==(const ObjectMatch&) const = default;
};

Point transformPoint(const Homography& homography, Point point);

/// One vector for each keypoint, end to end.
struct Descriptors {
    std::size_t length = 0;
    std::vector<float> values;
    bool operator==(const Descriptors&) const = default;
};

/// A list is present, even if empty, when its detector ran.
struct Detections {
    std::optional<std::vector<Circle>> circles;
    std::optional<std::vector<Line>> lines;
    std::optional<std::vector<Segment>> segments;
    std::optional<std::vector<Keypoint>> keypoints;
    std::optional<std::vector<ObjectMatch>> objects;
    Descriptors descriptors; ///< Empty unless they were asked for

    /// Candidates just under a detector's limit. They are shown faintly, and are in no export.
    std::vector<std::variant<Circle, Line, Segment, Keypoint>> nearMisses;
    static constexpr std::size_t maxNearMisses = 2000;

    /// From the reference to the picture that `align` saw, on its way to the warp.
    std::optional<Homography> motion;

    /// Adds another step's findings after these.
    void append(Detections other);

    /// Calls `function` with each list that is present.
    template <typename Function>
    void forEachList(Function&& function) const
    {
        visitLists(*this, function);
    }

    template <typename Function>
    void forEachList(Function&& function)
    {
        visitLists(*this, function);
    }

    bool operator==(const Detections&) const = default;

private:
    template <typename Self, typename Function>
    static void visitLists(Self& self, Function& function)
    {
        const auto call = [&](auto& list) {
            if (list)
                function(*list);
        };
        call(self.circles);
        call(self.lines);
        call(self.segments);
        call(self.keypoints);
        call(self.objects);
    }
};

template <typename Detection>
struct Field {
    std::string_view name;
    float Detection::*member;
};

/// The names under which tables and files show a kind of finding.
template <typename Detection>
struct Schema;

template <>
struct Schema<Circle> {
    static constexpr std::string_view singular = "circle", plural = "circles";
    static constexpr auto list = &Detections::circles;
    static constexpr std::array<Field<Circle>, 4> fields{
        {{"x", &Circle::x}, {"y", &Circle::y}, {"radius", &Circle::radius}, {"score", &Circle::score}}};
};

template <>
struct Schema<Line> {
    static constexpr std::string_view singular = "line", plural = "lines";
    static constexpr auto list = &Detections::lines;
    static constexpr std::array<Field<Line>, 3> fields{
        {{"rho", &Line::rho}, {"theta", &Line::theta}, {"score", &Line::score}}};
};

template <>
struct Schema<Segment> {
    static constexpr std::string_view singular = "segment", plural = "segments";
    static constexpr auto list = &Detections::segments;
    static constexpr std::array<Field<Segment>, 5> fields{{{"x1", &Segment::x1},
                                                           {"y1", &Segment::y1},
                                                           {"x2", &Segment::x2},
                                                           {"y2", &Segment::y2},
                                                           {"score", &Segment::score}}};
};

template <>
struct Schema<Keypoint> {
    static constexpr std::string_view singular = "keypoint", plural = "keypoints";
    static constexpr auto list = &Detections::keypoints;
    static constexpr std::array<Field<Keypoint>, 5> fields{{{"x", &Keypoint::x},
                                                            {"y", &Keypoint::y},
                                                            {"size", &Keypoint::size},
                                                            {"angle", &Keypoint::angle},
                                                            {"response", &Keypoint::response}}};
};

template <>
struct Schema<ObjectMatch> {
    static constexpr std::string_view singular = "object", plural = "objects";
    static constexpr auto list = &Detections::objects;
    static constexpr std::array<Field<ObjectMatch>, 5> fields{{{"x", &ObjectMatch::x},
                                                               {"y", &ObjectMatch::y},
                                                               {"angle", &ObjectMatch::angle},
                                                               {"scale", &ObjectMatch::scale},
                                                               {"inliers", &ObjectMatch::inliers}}};
};

} // namespace ocellus
