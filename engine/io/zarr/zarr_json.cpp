#include "engine/io/zarr/zarr_json.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::io {
namespace {

const ZarrJson& nullJson()
{
    static const ZarrJson null;
    return null;
}

} // namespace

ZarrJson readZarrJson(const std::string& folder, std::string_view name)
{
    constexpr std::size_t maxSize = std::size_t{1} << 24;
    static constexpr int maxDepth = 64;
    const std::string path = joinPath(folder, std::string(name));
    if (std::error_code error; !std::filesystem::exists(path, error) && !error)
        return {};
    try {
        return ZarrJson::parse(decodeText(platform::InputFile(path).all(maxSize)),
                               [](int depth, ZarrJson::parse_event_t /*event*/, const ZarrJson& /*value*/) {
                                   if (depth > maxDepth)
                                       throw Error(ErrorKind::File, "it is nested more than {} deep", maxDepth);
                                   return true;
                               });
    } catch (const ZarrJson::exception& error) {
        const std::string_view message = error.what(); // It starts with the library's own code, in brackets.
        throw Error(ErrorKind::File, "\"{}\" is not valid JSON: {:.200}", path, message.substr(message.find(' ') + 1));
    } catch (const Error& error) {
        throw error.withContext(fmt::format("\"{}\"", path));
    }
}

const ZarrJson& memberOf(const ZarrJson& object, std::string_view name)
{
    const auto found = object.find(name);
    return found == object.end() ? nullJson() : *found;
}

const ZarrJson& elementOf(const ZarrJson& array, std::size_t index)
{
    return array.is_array() && index < array.size() ? array[index] : nullJson();
}

std::string jsonText(const ZarrJson& value, std::string_view defaultValue)
{
    return value.is_string() ? value.get<std::string>() : std::string(defaultValue);
}

double jsonNumber(const ZarrJson& value, double defaultValue)
{
    return value.is_number() ? value.get<double>() : defaultValue;
}

} // namespace ocellus::io
