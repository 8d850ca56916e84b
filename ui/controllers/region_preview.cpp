#include "ui/controllers/region_preview.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/operation.h"

#include <algorithm>

namespace ocellus::controllers {
namespace {

bool mayBeCropped(const Step& step)
{
    const ops::Operation& operation = ops::operationOf(step);
    return !step.enabled || operation.isSlow || operation.spatialEffect == ops::SpatialEffect::ShiftInvariant;
}

/// Up to `count` indices around `centre`, within those from 0 to `length`.
FrameRange rangeAround(int centre, int count, int length)
{
    const int begin = std::max(std::min(centre - count / 2, length - count), 0);
    return {begin, std::min(begin + count, length)};
}

} // namespace

bool hasSlowStep(const Pipeline& pipeline)
{
    return std::ranges::any_of(pipeline,
                               [](const Step& step) { return step.enabled && ops::operationOf(step).isSlow; });
}

std::optional<runtime::Job> regionJobOf(const runtime::Job& whole, Size frameSize, ops::Voxel centre)
{
    constexpr int sideInImage = 384;
    constexpr int sideInVolume = 128;
    constexpr int maxSlices = 32;
    constexpr double minSpeedUp = 3;
    const bool isVolume = whole.frames.size() > 1;
    const int side = isVolume ? sideInVolume : sideInImage;
    const FrameRange columns = rangeAround(centre.x, side, frameSize.width);
    const FrameRange rows = rangeAround(centre.y, side, frameSize.height);
    const FrameRange frames = isVolume ? rangeAround(centre.z, maxSlices, whole.frames.end) : whole.frames;
    if (!hasSlowStep(whole.pipeline) || !std::ranges::all_of(whole.pipeline, mayBeCropped) ||
        minSpeedUp * columns.size() * rows.size() * frames.size() >
            1.0 * frameSize.width * frameSize.height * whole.frames.size())
        return std::nullopt;

    runtime::Job job{whole.source, frames, whole.pipeline, true, runtime::Reuse::Nothing, whole.stop, whole.overrides};
    job.overrides.bounds = Box{columns.begin, rows.begin, columns.end, rows.end};
    return job;
}

Image withRegion(const Image& slice, const ScaleOffset& mapping, const FrameResult& region)
{
    const int left = static_cast<int>(region.mapping.x - mapping.x);
    const int top = static_cast<int>(region.mapping.y - mapping.y);
    const Box part =
        Box::of(region.image.shape().size()).translated(left, top).intersected(Box::of(slice.shape().size()));
    if (part.isEmpty() || region.image.shape().channels != slice.shape().channels)
        return slice;
    Image joined = slice.as(SampleType::Float32).clone();
    const Image pixels = region.image.cropped(part.translated(-left, -top)).as(SampleType::Float32);
    asMat(pixels).copyTo(asMat(joined)({part.left, part.top, part.width(), part.height()}));
    return joined;
}

} // namespace ocellus::controllers
