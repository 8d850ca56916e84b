#pragma once

#include "engine/run/errand.h"

namespace ocellus {

/// All the work of a job: it reads the files that the settings name, and takes the frames along the pipeline's route.
Routine travel(Errand& errand);

} // namespace ocellus
