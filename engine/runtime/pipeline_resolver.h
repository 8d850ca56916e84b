#pragma once

#include "engine/runtime/job_context.h"

namespace ocellus::runtime {

/// Fills in the settings that depend on more than a step's own input: physical lengths, the scene's geometry, the
/// features of a reference image, label images, and what Operation::adapt sets. Where those come from a sequence's
/// first frame, each sequence gets its own.
class PipelineResolver {
public:
    PipelineResolver(JobContext& context, Pipeline pipeline) : context_(context), given_(std::move(pipeline)) {}

    /// Resolves the settings that are the same for all frames. Call it first.
    Task start();

    /// Whether resolveFor() has anything to do.
    bool dependsOn(const Frame& frame) const;

    /// Updates pipeline() for this frame. `toFrame` maps the first step's input to the frame.
    Task resolveFor(const Frame& frame, ScaleOffset toFrame);

    const Pipeline& pipeline() const { return resolved_; }

private:
    /// What the resolved settings depend on.
    struct FrameKind {
        int sequenceStart = 0;
        SampleType type = SampleType::UInt8;
        bool isColour = false;
        std::optional<PixelSize> pixelSize;
        double pixelAspect = 1;
        Size size;
        bool operator==(const FrameKind&) const = default;
    };

    Task readFirstFrame(const Frame& frame, Image& image);
    Task resolveStep(const Frame& frame, int index);
    Task readLabels(const Frame& frame);

    JobContext& context_;
    Pipeline given_;
    Pipeline resolved_;
    std::optional<FrameKind> resolvedFor_;
};

} // namespace ocellus::runtime
