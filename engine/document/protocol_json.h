#pragma once

#include "engine/document/fields.h"
#include "engine/measure/protocol.h"

#include <filesystem>

namespace ocellus {

/// `folder` is that of the file which holds it.
Json toJson(const Protocol& protocol, const std::filesystem::path& folder);
Protocol protocolOf(const Fields& fields, const std::filesystem::path& folder);

} // namespace ocellus
