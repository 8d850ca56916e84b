#pragma once

#include "engine/io/dicom/dicom_file.h"

#include <span>

namespace ocellus::io {

/// One frame of one file.
struct DicomPlane {
    const DicomHeader* header = nullptr;
    int file = 0;
    int index = 0;

    const DicomFrame& frame() const { return header->frames[index]; }
};

/// Planes that make a regular stack.
struct DicomStack {
    std::vector<DicomPlane> planes; ///< Slices vary fastest, then time points
    int slices = 1;
    std::optional<double> sliceSpacing; ///< In millimetres
};

/// Sorts the frames of all files into stacks. A DICOM series gives several if its slices differ in direction, pixel
/// size or spacing, or in their number of time points.
std::vector<DicomStack> arrangeDicomFrames(std::span<const DicomHeader> files);

} // namespace ocellus::io
