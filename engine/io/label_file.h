#pragma once

#include "engine/io/inputs.h"
#include "engine/io/writer.h"

// Label images, in which each object's pixels hold its number and the background is 0.

namespace ocellus::io {

/// A label image whose numbers were made consecutive.
struct RankedLabels {
    Image image;                       ///< UInt32. A pixel holds 1 plus the index of its number, or 0.
    std::vector<std::int32_t> numbers; ///< Ascending
};

/// The file that holds a frame's labels. A file of one image serves for every frame. Errors name the file.
class LabelFile {
public:
    /// In `pattern`, {name} stands for the frame's source. Without it, the file runs through the frames of all sources.
    LabelFile(const std::string& pattern, const Frame& frame);

    const std::string& path() const { return path_; }
    int index() const { return index_; }

    RankedLabels readFrame() const;

    /// All its images, with one row for each.
    RankedLabels readVolume() const;

private:
    std::string path_;
    int index_;
};

/// The particles of `table` that lie in that slice, as a UInt32 image of the frame.
Image labelImageOf(const Table& table, Size frame, int slice = 0);

/// Writes each result's particles as a label image, to a .npy or .tif file of that many frames.
std::unique_ptr<Writer> openLabelWriter(const std::string& path, int frameCount);

} // namespace ocellus::io
