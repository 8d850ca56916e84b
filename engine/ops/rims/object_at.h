#pragma once

#include "engine/pipeline/pipeline.h"

namespace ocellus::ops {

/// The round object that a click lies in.
struct ClickedObject {
    Ellipse outline; ///< The rim that the step's `rims` setting names; the one around the click if that is "all"
    bool isBright = false;
};

/// Finds the object around `inside` as a `circles` or `ellipses` step would, but of any size and with less evidence,
/// since the user has said that there is one. With `radius`, only an object of about that size.
///
/// It serves a single click, so it runs on the host, on a part of the image.
std::optional<ClickedObject> objectAt(const Image& image, Point inside, const Step& step,
                                      std::optional<float> radius = {});

} // namespace ocellus::ops
