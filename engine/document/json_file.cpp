#include "engine/document/json_file.h"

#include "engine/core/files.h"
#include "engine/core/text.h"

#include <cmath>
#include <set>

namespace ocellus {

std::string dump(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string textOf(const Json& json)
{
    return json.is_string() ? json.get<std::string>() : dump(json, -1);
}

Json parseJson(std::string_view text)
{
    // The parser would let the last of two equal keys win in silence, and would follow any depth.
    constexpr int deepest = 16;
    std::vector<std::set<std::string>> keys(deepest + 2);
    const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > deepest)
            throw Error(Fault::Usage, "it is nested more than {} deep", deepest);
        if (event == Json::parse_event_t::object_start)
            keys[depth + 1].clear();
        if (event == Json::parse_event_t::key && !keys[depth].insert(parsed.get<std::string>()).second)
            throw Error(Fault::Usage, "{} is given twice", dump(parsed, -1));
        return true;
    };
    try {
        return Json::parse(text, watch, true, true);
    } catch (const Json::parse_error& error) {
        const std::string_view message = error.what();
        const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
        throw Error(Fault::Usage, "line {}: this is not JSON: {:.200}", line, message.substr(message.find(": ") + 2));
    } catch (const Json::exception& error) {
        throw Error(Fault::Usage, "this is not JSON: {:.200}", error.what());
    }
}

std::string readDocument(const std::string& path)
{
    constexpr std::size_t largestFile = 128'000'000;
    return decodeText(InputFile(path).all(largestFile));
}

void checkVersion(const Json& json, std::string_view noun, std::string_view format, int version)
{
    const double given = parseNumber(textOf(json.value("version", Json()))).value_or(0);
    if (given > version) {
        throw Error(Fault::Usage, "it is version {} of {}, and this Ocellus reads up to version {}. Update Ocellus.",
                    given, format, version);
    }
    if (given < 1 || given != std::floor(given))
        throw Error(Fault::Usage, "a {} needs \"version\": {}", noun, version);
}

} // namespace ocellus
