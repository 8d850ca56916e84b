#include "engine/analysis/source_groups.h"

#include "engine/base/text.h"

#include <filesystem>
#include <set>

namespace ocellus::analysis {
namespace {

namespace fs = std::filesystem;

fs::path normalisedPath(const std::string& path)
{
    const fs::path whole = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

std::string lastPartsOf(fs::path path, int count)
{
    fs::path parts = path.filename();
    while (--count > 0 && (path = path.parent_path()).has_filename())
        parts = path.filename() / parts;
    return parts.empty() ? path.string() : parts.string();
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
    for (const fs::path& wanted : {normalisedPath(path), normalisedPath(path).parent_path()}) {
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
        const fs::path path = normalisedPath(input.path);
        const std::string folder = fs::is_directory(path, ignored) ? path : path.parent_path();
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
