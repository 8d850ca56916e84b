#include "engine/io/video/deinterlace.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::io {
namespace {

/// For each row of the later field: that row, and those around it. All have half the frame's height.
struct FieldRows {
    cv::Mat twoAbove, above, own, below;

    FieldRows(const cv::Mat& plane, int firstRow)
    {
        constexpr int border = 2;
        cv::Mat padded;
        cv::copyMakeBorder(plane, padded, border, border, 0, 0, cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
        const auto everyOther = [&](int offset) {
            cv::Mat rows;
            cv::Mat((plane.rows - firstRow + 1) / 2, plane.cols, plane.type(), padded.ptr(border + firstRow + offset),
                    2 * padded.step[0])
                .convertTo(rows, CV_32F);
            return rows;
        };
        twoAbove = everyOther(-2);
        above = everyOther(-1);
        own = everyOther(0);
        below = everyOther(1);
    }
};

cv::Mat differenceOf(const cv::Mat& a, const cv::Mat& b)
{
    cv::Mat difference;
    cv::absdiff(a, b, difference);
    return difference;
}

cv::Mat localMeanOf(const cv::Mat& values)
{
    cv::Mat mean;
    cv::blur(values, mean, {9, 5});
    return mean;
}

/// Where rows differ clearly more from their neighbours than from the next rows of their own field. In progressive
/// content the two differences are at most about equal, as they are in noise.
cv::Mat combingIn(const FieldRows& rows, const cv::Mat& motion)
{
    constexpr double minRatio = 1.7;
    constexpr double minRangeFraction = 1.0 / 64; // Codecs that compress fields separately leave less than this.
    constexpr double minMotionFraction = 0.15;    // Static combing is just a pattern of fine lines.
    double min = 0;
    double max = 0;
    cv::minMaxLoc(rows.own, &min, &max);
    const double floor = std::max(2.0, minRangeFraction * (max - min));
    const cv::Mat between = localMeanOf(differenceOf(rows.own, rows.above) + differenceOf(rows.own, rows.below));
    const cv::Mat within = localMeanOf(differenceOf(rows.own, rows.twoAbove) + differenceOf(rows.above, rows.below));
    cv::Mat combing = between > minRatio * within + floor;
    if (!motion.empty())
        combing &= localMeanOf(motion) > minMotionFraction * between;
    return combing;
}

void deinterlacePlane(cv::Mat plane, const cv::Mat& neighbour, int firstRow)
{
    const FieldRows rows(plane, firstRow);
    cv::Mat motion;
    if (!neighbour.empty()) {
        const FieldRows change(differenceOf(plane, neighbour), firstRow);
        motion = cv::max(change.own, cv::Mat(cv::max(change.above, change.below)));
    }
    cv::Mat mask = combingIn(rows, motion);
    if (cv::countNonZero(mask) == 0)
        return;
    // Where an edge runs along its motion, the comb is too thin to be detected by itself.
    cv::dilate(mask, mask, cv::getStructuringElement(cv::MORPH_RECT, {33, 17}));

    cv::Mat filled = (rows.above + rows.below) / 2;
    if (!motion.empty()) {
        // A texture can match the neighbouring frame by chance, so the largest change nearby counts.
        cv::dilate(motion, motion, cv::Mat());
        filled = cv::min(filled, cv::Mat(rows.own + motion));
        filled = cv::max(filled, cv::Mat(rows.own - motion));
    }
    filled.convertTo(filled, plane.type());
    filled.copyTo(cv::Mat(filled.size(), plane.type(), plane.ptr(firstRow), 2 * plane.step[0]), mask);
}

} // namespace

void deinterlace(cv::Mat image, const cv::Mat& neighbour, VideoField first)
{
    constexpr int minRows = 4;
    const int firstRow = first == VideoField::Top ? 1 : 0;
    if (image.rows < minRows)
        return;
    if (image.channels() == 1) {
        deinterlacePlane(image, neighbour, firstRow);
        return;
    }
    for (int channel = 0; channel < image.channels(); ++channel) {
        cv::Mat plane;
        cv::Mat other;
        cv::extractChannel(image, plane, channel);
        if (!neighbour.empty())
            cv::extractChannel(neighbour, other, channel);
        deinterlacePlane(plane, other, firstRow);
        cv::insertChannel(plane, image, channel);
    }
}

cv::Mat frameOfField(const cv::Mat& image, VideoField field)
{
    cv::Mat frame(2 * image.rows, image.cols, image.type());
    for (int y = 0; y < frame.rows; ++y) {
        const int row = std::max(y - (field == VideoField::Top ? 0 : 1), 0);
        cv::addWeighted(image.row(row / 2), 0.5, image.row(std::min((row + 1) / 2, image.rows - 1)), 0.5, 0,
                        frame.row(y));
    }
    return frame;
}

} // namespace ocellus::io
