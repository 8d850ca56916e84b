#pragma once

#include "engine/data/detections.h"
#include "engine/ops/restore/psf.h"
#include "engine/pipeline/settings.h"

namespace ocellus::ops {

/// The settings that say where a point spread function comes from.
std::vector<Setting> psfSettings();

/// The point spread function of each channel, and the values that were chosen for them.
struct ChosenPsfs {
    std::vector<Psf> psfs;
    std::vector<AutomaticValue> automatic;
};

/// `slices` is 1 for an image. Throws an Error that names the file or the missing setting.
ChosenPsfs psfsFor(const Settings& settings, int channels, int slices);

} // namespace ocellus::ops
