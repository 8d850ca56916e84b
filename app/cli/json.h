#pragma once

#include "app/cli/console.h"

#include <nlohmann/json.hpp>

namespace ocellus::cli {

using Json = nlohmann::ordered_json;

/// Invalid UTF-8, as in some file names, is replaced.
inline void printJson(const Json& json)
{
    print(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

} // namespace ocellus::cli
