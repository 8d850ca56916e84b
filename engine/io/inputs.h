#pragma once

#include "engine/io/opened_file.h"

#include <map>
#include <set>
#include <span>
#include <vector>

namespace ocellus::io {

/// What to do with a file that cannot be opened.
enum class OpenErrorPolicy {
    Throw, ///< Throw its error immediately
    Defer, ///< Count it as one frame, and throw when that frame is read
};

/// What to do with inputs that are parts of one dataset: DICOM slices of one folder, or the files of an OME dataset.
enum class RelatedInputs {
    Join,     ///< Read the dataset once. The first of them gets its frames.
    Separate, ///< Read each as if it were the only input
};

/// A FrameSource that concatenates several files and folders, numbering their frames from 0.
class Inputs : public FrameSource {
public:
    /// Opens each file far enough to count its frames, which for a video takes one pass over it. A folder expands to
    /// its images in natural sort order. Throws an Error that names the file.
    explicit Inputs(std::span<const std::string> paths, OpenErrorPolicy onOpenError = OpenErrorPolicy::Throw,
                    const PlaneSelection& planes = {});
    Inputs(std::span<const Input> inputs, OpenErrorPolicy onOpenError, RelatedInputs related = RelatedInputs::Join);

    /// Takes frames that no file holds, such as an array's. The input's path only names them.
    Inputs(const Input& input, const OpenedFile& file);

    /// For a source that is already open, and names and places its own frames, as a camera does.
    Inputs(const std::string& name, std::shared_ptr<FrameSource> frames);

    int frameCount() const override { return frameCount_; }
    Frame read(int index, const Allocator& allocate) override;
    Frame readUnconverted(int index, const Allocator& allocate) override;
    std::optional<Frame> ready(int index) const override;

    int framesPerStack(FrameRange frames) const override;

    /// The rate of the first video among the files.
    std::optional<double> frameRate() const override { return frameRate_; }

    /// Frames per second of the first source that states it, whether a video or a stack.
    std::optional<double> statedRate() const { return statedRate_; }

    /// One file, or one series of a file that holds several.
    struct Source {
        std::string path;
        std::string name; ///< See sourceNameOf()
        int firstIndex = 0;
        int firstPage = 0; ///< The number of frames in earlier series of its file
        PlaneSelection planes;
        SelectedSeries series;
        int seriesInFile = 1;
        std::string sequence;
        int sequenceStart = 0;
    };

    const std::vector<Source>& sources() const { return sources_; }
    const Source& sourceOf(int index) const;

    /// Whether any of the files has a pixel size.
    bool isCalibrated() const { return isCalibrated_; }

    const std::vector<Input>& given() const { return given_; }

    /// The frame range of each input in given().
    const std::vector<FrameRange>& ranges() const { return ranges_; }

    /// Each source's path, and then the further files that are read.
    std::vector<std::string> files() const;

private:
    struct Opened;

    void add(const Input& input, OpenErrorPolicy onOpenError);
    void addNamedDicomFiles(std::span<const Input> inputs, OpenErrorPolicy onOpenError);

    /// Adds their series as sources of the folder. Returns the files that are damaged.
    std::vector<std::string> addDicomFiles(std::span<const std::string> paths, const Input& folder,
                                           OpenErrorPolicy onOpenError);

    /// Whether another file has already given this series.
    bool isRepeated(const StoredSeries& series, const std::string& path, const PlaneSelection& planes);

    void addFile(const std::string& path, const Opened& opened, const Input& within);
    void joinSequence(Source& source, const Input& within) const;
    Frame readBy(Frame (FrameSource::*method)(int, const Allocator&), int index, const Allocator& allocate) const;

    std::vector<Input> given_;
    std::vector<Source> sources_;
    std::vector<FrameRange> ranges_;
    std::set<std::string> furtherFiles_;
    std::map<std::string, std::string> fileOfSharedSeries_;
    int frameCount_ = 0;
    bool isCalibrated_ = false;
    bool passesFramesOn_ = false;
    std::optional<double> frameRate_, statedRate_;
};

} // namespace ocellus::io
