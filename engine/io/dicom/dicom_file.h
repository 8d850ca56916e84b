#pragma once

#include "engine/io/image_archive.h"

#include <cmath>

// Reading one DICOM file. GDCM may abort on a damaged one, so call these through the DecoderPool. Only what is declared
// here leaves the worker, which is how a patient's details are kept out of every output.

namespace ocellus::io {

/// What a file says about one of its frames. Lengths are in millimetres.
struct DicomFrame {
    std::optional<double> position;               ///< Along the normal of the slice
    std::array<double, 6> orientation{};          ///< The directions of a row and a column, or zeros
    std::optional<std::array<double, 2>> spacing; ///< In x and y
    double slope = 1, intercept = 0;
    double temporalIndex = 0;
    double cycleSeconds = NAN; ///< Since the trigger, or the start of the clip
    double clockSeconds = NAN; ///< Since midnight

    void serialize(auto& archive)
    {
        archive(position, orientation, spacing, slope, intercept, temporalIndex, cycleSeconds, clockSeconds);
    }
};

struct DicomHeader {
    std::string seriesKey; ///< A digest that is equal for files whose frames may be stacked
    double seriesNumber = 0, acquisitionNumber = 0, instanceNumber = 0;
    std::vector<DicomFrame> frames; ///< Empty if it is no image, but a report or a directory

    void serialize(auto& archive) { archive(seriesKey, seriesNumber, acquisitionNumber, instanceNumber, frames); }
};

DicomHeader readDicomHeader(const std::string& path);

/// The frame as grey or RGB, before its slope and intercept are applied.
Image decodeDicomFrame(const std::string& path, int frame);

inline constexpr platform::RemoteFunction readDicomHeaderInWorker{"dicom-header", readDicomHeader};
inline constexpr platform::RemoteFunction decodeDicomFrameInWorker{"dicom-frame", decodeDicomFrame};

} // namespace ocellus::io
