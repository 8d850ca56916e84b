#include "engine/base/paths.h"

#include <algorithm>

namespace ocellus::inline base {
namespace {

namespace fs = std::filesystem;

/// "//server/share", or empty if it is no such path.
std::string networkShareOf(const std::string& path)
{
    if (fs::path::preferred_separator == '/')
        return {};
    const std::string text = pathText(path);
    if (!text.starts_with("//"))
        return {};
    const std::size_t afterServer = std::min(text.find('/', 2), text.size());
    return text.substr(0, text.find('/', afterServer + 1));
}

} // namespace

std::string pathText(const fs::path& path)
{
    std::string text = path.string();
    std::ranges::replace(text, static_cast<char>(fs::path::preferred_separator), '/');
    return text;
}

std::string fileNameOf(const std::string& path)
{
    return fs::path(path).filename().string();
}

std::string folderOf(const std::string& path)
{
    return pathText(fs::path(path).parent_path());
}

std::string withoutTrailingSlash(const std::string& path)
{
    return fs::path(path).has_filename() ? pathText(path) : folderOf(path);
}

std::string joinPath(const std::string& folder, const std::string& path)
{
    return pathText(networkShareOf(path).empty() ? fs::path(folder) / path : fs::path(path));
}

std::string relativePath(const std::string& path, const std::string& folder)
{
    const bool isOnSameShare = networkShareOf(path) == networkShareOf(folder);
    return pathText(isOnSameShare ? fs::path(path).lexically_proximate(folder) : fs::path(path));
}

std::string normalPath(const std::string& path)
{
    const std::string share = networkShareOf(path);
    return share + pathText(fs::path(path.substr(share.size())).lexically_normal());
}

std::string absolutePath(const std::string& path)
{
    if (path.empty())
        return pathText(fs::current_path());
    return pathText(networkShareOf(path).empty() ? fs::absolute(path) : fs::path(path));
}

std::string normalAbsolutePath(const std::string& path)
{
    return normalPath(absolutePath(path));
}

} // namespace ocellus::inline base
