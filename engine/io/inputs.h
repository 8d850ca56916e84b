#pragma once

#include "engine/io/hyperstack.h"

#include <span>
#include <vector>

namespace ocellus::io {

/// What to do with a file that cannot be opened.
enum class OpenErrorPolicy {
    Throw, ///< Throw its error immediately
    Defer, ///< Count it as one frame, and throw when that frame is read
};

/// A FrameSource that concatenates several files and folders, numbering their frames from 0.
class Inputs : public FrameSource {
public:
    /// Opens each file far enough to count its frames, which for a video takes one pass over it. A folder expands to
    /// its images in natural sort order. Throws an Error that names the file.
    explicit Inputs(std::span<const std::string> paths, OpenErrorPolicy onOpenError = OpenErrorPolicy::Throw,
                    const PlaneSelection& planes = {});
    Inputs(std::span<const Input> inputs, OpenErrorPolicy onOpenError);

    int frameCount() const override { return frameCount_; }
    Frame read(int index, const Allocator& allocate) override;

    /// The rate of the first video among the files.
    std::optional<double> frameRate() const override { return frameRate_; }

    /// The layout of the first file that needs a plane selection, and the selection made for it.
    const std::optional<Hyperstack>& hyperstack() const { return hyperstack_; }
    const PlaneSelection& choice() const { return choice_; }

    /// Whether any of the files has a pixel size.
    bool isCalibrated() const { return isCalibrated_; }

    const std::vector<Input>& given() const { return given_; }

    /// The frame range of each input in given().
    const std::vector<FrameRange>& ranges() const { return ranges_; }

    std::vector<std::string> files() const;
    const std::string& fileOf(int index) const { return partOf(index).path; }

private:
    struct Part {
        std::string path;
        int firstIndex = 0;
        std::unique_ptr<FrameSource> frames;
        PlaneSelection planes;
        std::string sequence;
        int sequenceStart = 0;
    };

    void add(const Input& input, OpenErrorPolicy onOpenError);
    void addFile(const std::string& path, const Input& within, OpenErrorPolicy onOpenError);
    const Part& partOf(int index) const;

    std::vector<Input> given_;
    PlaneSelection choice_;
    std::optional<Hyperstack> hyperstack_;
    std::vector<Part> parts_;
    std::vector<FrameRange> ranges_;
    int frameCount_ = 0;
    bool isCalibrated_ = false;
    std::optional<double> frameRate_;
};

} // namespace ocellus::io
