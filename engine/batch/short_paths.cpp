#include "engine/batch/short_paths.h"

#include "engine/base/paths.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <vector>

namespace ocellus::batch {
namespace {

using Components = std::vector<std::filesystem::path>;

/// Omits the home folder, whose name would reveal the user's.
Components componentsOf(const std::string& path)
{
    const std::string whole = joinPath(normalAbsolutePath(path), "");
    const std::string home = joinPath(normalPath(platform::defaultFolder(platform::UserFolder::Home)), "");
    const bool isInHome = platform::comparablePath(whole).starts_with(platform::comparablePath(home));
    const std::filesystem::path kept = std::filesystem::path(whole.substr(isInHome ? home.size() : 0)).relative_path();
    Components components;
    std::copy_if(kept.begin(), kept.end(), std::back_inserter(components),
                 [](const auto& name) { return !name.empty() && name != "."; });
    return components;
}

} // namespace

ShortPaths::ShortPaths(std::span<const std::string> paths)
{
    std::set<Components> distinct;
    std::ptrdiff_t deepest = 1;
    const Components first = paths.empty() ? Components() : componentsOf(paths.front());
    shared_ = std::ssize(first);
    for (const std::string& path : paths) {
        const Components components = componentsOf(path);
        distinct.insert(components);
        deepest = std::max(deepest, std::ssize(components));
        shared_ = std::min<std::ptrdiff_t>(shared_, std::ranges::mismatch(first, components).in1 - first.begin());
    }
    const auto tellsFilesApart = [&] {
        std::set<std::string> names;
        for (const std::string& path : paths)
            names.insert(of(path));
        return names.size() >= distinct.size();
    };
    while (depth_ < deepest && !tellsFilesApart())
        ++depth_;
}

std::string ShortPaths::of(const std::string& path) const
{
    const std::string clean = normalPath(joinPath(path, ""));
    if (!std::filesystem::path(clean).has_root_path() && !clean.empty() && clean != ".." && !clean.starts_with("../"))
        return withoutTrailingSlash(clean);
    const Components components = componentsOf(path);
    if (components.empty())
        return ".";
    std::filesystem::path shortened;
    for (const auto& name :
         std::span(components).last(std::clamp<std::ptrdiff_t>(std::ssize(components) - shared_, 1, depth_)))
        shortened /= name;
    return pathText(shortened);
}

} // namespace ocellus::batch
