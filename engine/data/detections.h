#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

// Detector results. Pixel centres are at integers, with x to the right and y down. Angles are in degrees, from x
// towards y. Kernels write most of these structs directly, so their layout must match the copies in kernels/.

namespace ocellus::inline data {

/// A detected circle.
struct Circle {
    float x, y, radius;
    float score; ///< The fraction of the circumference that has edge support
    bool operator==(const Circle&) const = default;
};

/// The points where x cos(theta) + y sin(theta) = rho, with theta from 0 up to 180.
struct Line {
    float rho, theta;
    float score; ///< The length with edge support, as a fraction of the image diagonal
    bool operator==(const Line&) const = default;
};

/// A detected line segment.
struct Segment {
    float x1, y1, x2, y2;
    float score; ///< The fraction of its length that has edge support
    bool operator==(const Segment&) const = default;
};

/// A detected blob feature.
struct Keypoint {
    float x, y;
    float size; ///< The side length of the filter that found it
    float angle;
    float response;
    bool operator==(const Keypoint&) const = default;
};

/// A position in pixels.
struct Point {
    float x, y;
    bool operator==(const Point&) const = default;
};

/// A 3×3 matrix in row-major order.
using Homography = std::array<double, 9>;

/// One occurrence of a reference image in a frame.
struct ObjectMatch {
    /// A pair of corresponding points.
    struct Match {
        Point inReference, inFrame;
        bool operator==(const Match&) const = default;
    };

    float x, y;  ///< Position of the reference's centre
    float angle; ///< Direction of the reference's x axis at its centre
    float scale;
    float inliers;                ///< The number of inliers
    Homography homography;        ///< From the reference to the frame
    std::array<Point, 4> corners; ///< The centres of the reference's corner pixels, clockwise from the top left
    std::vector<Match> matches;   ///< The inliers, for display

    static ObjectMatch of(const Homography& homography, std::array<int, 2> referenceSize, std::vector<Match> matches);
    bool operator==(const ObjectMatch&) const = default;
};

Point transformPoint(const Homography& homography, Point point);

/// One descriptor vector per keypoint, stored contiguously.
struct Descriptors {
    std::size_t length = 0;
    std::vector<float> values;
    bool operator==(const Descriptors&) const = default;
};

/// All detections of one frame. A list is present, even if empty, when its detector ran.
struct Detections {
    std::optional<std::vector<Circle>> circles;
    std::optional<std::vector<Line>> lines;
    std::optional<std::vector<Segment>> segments;
    std::optional<std::vector<Keypoint>> keypoints;
    std::optional<std::vector<ObjectMatch>> objects;
    Descriptors descriptors; ///< Empty unless requested

    /// Candidates just under a detector's threshold. They are shown faintly, and never exported.
    std::vector<std::variant<Circle, Line, Segment, Keypoint>> nearMisses;
    static constexpr std::size_t maxNearMisses = 2000;

    /// From the reference to `align`'s input image. It is passed on to the warp step.
    std::optional<Homography> motion;

    /// Appends another step's detections.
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

/// A named column of a detection struct.
template <typename Detection>
struct Field {
    std::string_view name;
    float Detection::*member;
};

/// The names and columns under which tables and files show a kind of detection.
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

} // namespace ocellus::inline data
