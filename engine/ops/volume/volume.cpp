#include "engine/ops/operation.h"

namespace ocellus::ops {

// It has no kernel: the executor assembles the frames into a volume for any volume step.
Operation volumeOperation()
{
    return {{.name = "volume",
             .label = "Volume",
             .summary = "Stacks the frames into one volume on the device. Later filters and detectors work on each of "
                        "its slices.",
             .role = OperationInfo::Role::Volume}};
}

} // namespace ocellus::ops
