#pragma once

#include "engine/analysis/slice_objects.h"
#include "engine/api/table_builder.h"
#include "engine/batch/batch.h"

namespace ocellus::api {

/// Collects a batch's frames, in order, into Results.
class ResultBuilder {
public:
    /// `frameCount` is the most that one Result will hold. See Options::keepsImage.
    ResultBuilder(const batch::Batch& batch, int frameCount, std::optional<bool> keepsImage);

    void add(const FrameResult& result);
    void warn(std::string text) { current_.warnings.push_back(std::move(text)); }

    /// Returns what was added since the last call.
    Result take();

private:
    /// Frames of one format, or the reason why they are not kept.
    struct Stack {
        PixelFormat format;
        std::size_t count = 0;
        std::string refusal;

        Array asArray(Memory memory) const;
    };

    struct Collected {
        std::vector<FrameInfo> frames;
        std::vector<std::pair<std::string_view, TableBuilder>> tables;
        std::vector<std::string> warnings;
        Stack image, labels;
        Memory pixels;
        std::vector<std::pair<data::Table, int>> particles; ///< Each frame's, with its slice
    };

    /// Counts a frame in the stack, or sets the stack's refusal and returns false.
    bool admit(Stack& stack, PixelFormat format) const;

    void addImage(const FrameResult& result);
    void addParticles(const FrameResult& result);

    const batch::Batch& batch_;
    std::size_t frameCount_;
    bool dropsImage_;
    bool needsImage_; ///< If it cannot be kept, the run fails
    analysis::SliceObjects slices_;
    Collected current_;
};

} // namespace ocellus::api
