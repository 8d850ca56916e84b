#include "engine/data/input.h"

#include "engine/base/paths.h"
#include "engine/base/regex.h"
#include "engine/base/text.h"
#include "engine/data/camera_input.h"

#include <fmt/format.h>

#include <filesystem>

namespace ocellus::inline data {

namespace fs = std::filesystem;

bool isSameFile(const std::string& a, const std::string& b)
{
    std::error_code ignored;
    return a == b || (toLower(fileNameOf(a)) == toLower(fileNameOf(b)) && fs::equivalent(a, b, ignored));
}

std::string sourceNameOf(const std::string& path, std::optional<int> series)
{
    return series ? fmt::format("{}#{}", path, *series) : path;
}

std::string shortNameOf(const std::string& source)
{
    if (const std::optional<std::string> camera = cameraIdOf(source))
        return fileNameOf(*camera);
    static const Regex seriesSuffix(R"(\.\w+#(\d+)$)");
    const std::optional<Regex::Match> series = seriesSuffix.find(source);
    return fs::path(source).stem().string() + (series ? fmt::format("-s{}", series->at(1)) : "");
}

} // namespace ocellus::inline data
