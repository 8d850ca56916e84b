#include "engine/data/frame.h"

#include "engine/base/paths.h"

namespace ocellus::inline data {

bool Calibration::isFor(const Frame& frame) const
{
    const bool isItsFolder = isSameFile(withoutTrailingSlash(source.path), folderOf(frame.origin.file));
    return isItsFolder || (isSameFile(source.path, frame.origin.file) && source.planes.series == frame.origin.series);
}

void InputOverrides::calibrate(Frame& frame) const
{
    std::optional<double> size = pixelSize;
    if (!size && !frame.pixelSize && !calibrations.empty())
        size = calibrations.back().micrometres;
    for (const Calibration& calibration : calibrations) {
        if (calibration.isFor(frame))
            size = calibration.micrometres;
    }
    if (size)
        frame.pixelSize = {*size, *size, frame.pixelSize.value_or(PixelSize()).z};
}

} // namespace ocellus::inline data
