#include "engine/analysis/source_groups.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"

#include <filesystem>
#include <set>

namespace ocellus::analysis {
namespace {

namespace fs = std::filesystem;

std::string normalisedPath(const std::string& path)
{
    return withoutTrailingSlash(normalAbsolutePath(path));
}

/// The whole path if it has too few parts.
std::string lastPartsOf(const std::string& path, int count)
{
    std::string rest = path;
    for (; count > 0 && !fileNameOf(rest).empty(); --count)
        rest = folderOf(rest);
    return count > 0 ? path : relativePath(path, rest);
}

} // namespace

GroupMember GroupMember::parse(std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty() || equals + 1 == text.size())
        throw Error(ErrorKind::Usage, "\"{:.60}\" is not NAME=PATH, such as control=plate1", text);
    return {std::string(trimmed(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

std::string groupOf(std::span<const GroupMember> members, const std::string& path)
{
    if (members.empty())
        return {};
    for (const std::string& wanted : {normalisedPath(path), folderOf(normalisedPath(path))}) {
        for (const GroupMember& member : members) {
            if (isSameFile(normalisedPath(member.path), wanted))
                return member.group;
        }
    }
    return {};
}

std::vector<GroupMember> groupsByFolder(std::span<const Input> inputs)
{
    std::vector<GroupMember> members;
    for (const Input& input : inputs) {
        std::error_code ignored;
        const std::string path = normalisedPath(input.path);
        const std::string folder = fs::is_directory(path, ignored) ? path : folderOf(path);
        if (std::ranges::count(members, folder, &GroupMember::path) == 0)
            members.push_back({{}, folder});
    }
    std::set<std::string> names;
    for (int parts = 1; names.size() < members.size(); ++parts) {
        names.clear();
        for (GroupMember& member : members)
            names.insert(member.group = lastPartsOf(member.path, parts));
    }
    return members;
}

} // namespace ocellus::analysis
