#pragma once

#include "engine/cl/recording.h"
#include "engine/core/pipeline.h"

namespace ocellus {

class Recorder;

/// What a CPU reference makes of a picture. A detector leaves `picture` empty.
struct Expectation {
    Image picture;
    Findings findings;
};

struct Operation {
    OperationInfo info;

    /// Records the device's work on `input`, and returns the picture that the next step gets. It depends on nothing but
    /// its arguments, so a recording can be played for every frame of that format.
    DeviceImage (*record)(Recorder&, const Settings&, const DeviceImage& input);

    /// The same result by plain CPU code that shares only the method's constants with the kernels. It exists to check
    /// them, and never stands in for them.
    Expectation (*reference)(const Settings&, const Image& input);
};

/// Every operation, in the order that lists show them.
Catalogue catalogue();

const Operation& operationOf(const Step& step);

} // namespace ocellus
