#pragma once

#include "engine/core/frame.h"

#include <span>
#include <vector>

namespace ocellus {

/// What becomes of a file that cannot be opened.
enum class BadFiles {
    Refuse, ///< Its error is thrown at once
    Defer,  ///< It counts as one frame, and reading that frame throws its error
};

/// The frames of several files and folders, one after another and numbered from 0.
class Inputs : public FrameSource {
public:
    /// Opens each file far enough to count its frames, which takes a pass over a video. A folder stands for its
    /// pictures in natural order. Throws an Error that names the file.
    explicit Inputs(std::span<const std::string> paths, BadFiles badFiles = BadFiles::Refuse);

    int frameCount() const override { return frameCount_; }
    Frame read(int index, const Allocator& allocate) override;

    /// That of the first video among the files.
    std::optional<double> frameRate() const override { return frameRate_; }

    std::vector<std::string> files() const;
    const std::string& fileOf(int index) const { return partOf(index).path; }

private:
    struct Part {
        std::string path;
        int firstIndex = 0;
        std::unique_ptr<FrameSource> frames;
    };

    void add(const std::string& path, BadFiles badFiles);
    const Part& partOf(int index) const;

    std::vector<Part> parts_;
    int frameCount_ = 0;
    std::optional<double> frameRate_;
};

} // namespace ocellus
