#pragma once

#include "engine/run/errand.h"

namespace ocellus {

/// Gives each step that looks for a picture that picture's landmarks. They are kept from one job to the next.
Routine studyReferences(Errand& errand, Pipeline& pipeline);

} // namespace ocellus
