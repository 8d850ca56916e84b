#pragma once

#include "engine/io/writer.h"

namespace ocellus {

struct PlannedFile {
    std::string path;
    FrameRange frames;
};

/// The file that a frame comes from.
using SourceOfFrame = std::function<std::string(int index)>;

/// Whether it holds {name} or {index}.
bool isNamePattern(std::string_view name);

/// The files that a name makes for these frames. {name} stands for the source's name and {index} for the frame's
/// number. Neighbouring frames whose names come out the same share a file.
std::vector<PlannedFile> planFiles(const std::string& pattern, const SourceOfFrame& sourceOf, FrameRange frames);

/// Sends each frame to its planned file. None takes its name before commit().
class OutputSeries {
public:
    using Open = std::function<std::unique_ptr<Writer>(const PlannedFile&)>;

    /// Opens the first file at once, so that a wrong folder is reported before any work. With no files it does nothing.
    OutputSeries(std::vector<PlannedFile> files, Open open);

    /// Frames must come in order. A file that gets none is not made.
    void write(const FrameResult& result);

    void close();
    void commit();

private:
    std::vector<PlannedFile> files_;
    Open open_;
    std::size_t current_ = 0;
    std::unique_ptr<Writer> writer_;
    bool hasFrames_ = false;
    std::vector<std::unique_ptr<StagedFile>> written_;
};

} // namespace ocellus
