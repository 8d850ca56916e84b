#pragma once

#include "app/cli/console.h"

#include <nlohmann/json.hpp>

namespace ocellus::cli {

using Json = nlohmann::ordered_json;

inline void printJson(const Json& json)
{
    print(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

} // namespace ocellus::cli
