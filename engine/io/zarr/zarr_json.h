#pragma once

#include <nlohmann/json.hpp>

namespace ocellus::io {

using ZarrJson = nlohmann::json;

/// The metadata file of that name in the folder, or null if there is none. Throws if it is malformed, or too large or
/// deeply nested.
ZarrJson readZarrJson(const std::string& folder, std::string_view name);

/// Null if `object` is not an object or has no such member.
const ZarrJson& memberOf(const ZarrJson& object, std::string_view name);

/// Null if `array` is not an array or has no such element.
const ZarrJson& elementOf(const ZarrJson& array, std::size_t index);

/// The default if the value has another type.
std::string jsonText(const ZarrJson& value, std::string_view defaultValue = {});
double jsonNumber(const ZarrJson& value, double defaultValue);

} // namespace ocellus::io
