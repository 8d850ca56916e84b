#pragma once

#include "engine/platform/worker.h"

namespace ocellus::devices {

/// What `ocellus-worker` offers for finding and testing devices.
platform::Services workerServices();

// Its parts, each defined beside its caller.
platform::Services::value_type driverProbeService();
platform::Services::value_type selfTestService();
platform::Services::value_type speedTestService();

} // namespace ocellus::devices
