#pragma once

#include "engine/io/writer.h"

namespace ocellus::io {

/// An output file and the frames that go into it.
struct PlannedFile {
    std::string path;
    FrameRange frames;
};

/// Returns the name of the source that a frame comes from.
using SourceOfFrame = std::function<std::string(int index)>;

/// Whether the name contains {name} or {index}.
bool isNamePattern(std::string_view name);

/// Expands an output pattern: {name} is the source's name and {index} the frame's number. Consecutive frames that
/// expand to the same path share a file.
std::vector<PlannedFile> planFiles(const std::string& pattern, const SourceOfFrame& sourceOf, FrameRange frames);

/// Writes each frame to its planned file. No file gets its final name before commit().
class OutputSeries {
public:
    using Open = std::function<std::unique_ptr<Writer>(const PlannedFile&)>;

    /// Opens the first file at once, so that a wrong folder is reported before any work. With no files it does nothing.
    OutputSeries(std::vector<PlannedFile> files, Open open);

    /// Frames must come in order. A file that gets no frame is not created.
    void write(const FrameResult& result, const std::optional<EncodedFrame>& encoded = {});

    void close();
    void commit();

private:
    std::vector<PlannedFile> files_;
    Open open_;
    std::size_t current_ = 0;
    std::unique_ptr<Writer> writer_;
    bool hasFrames_ = false;
    std::vector<std::unique_ptr<platform::StagedFile>> written_;
};

} // namespace ocellus::io
