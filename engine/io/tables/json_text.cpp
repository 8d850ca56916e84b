#include "engine/io/tables/json_text.h"

#include <nlohmann/json.hpp>

namespace ocellus::io {

std::string jsonString(std::string_view text)
{
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace ocellus::io
