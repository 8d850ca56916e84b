#pragma once

#include "engine/data/frame.h"

namespace ocellus::analysis {

/// Puts a file, or the files of a folder, in a named group, such as an experiment's condition.
struct GroupMember {
    std::string group;
    std::string path;

    /// Parses "NAME=PATH". Throws an Error that says what is wrong.
    static GroupMember parse(std::string_view text);

    bool operator==(const GroupMember&) const = default;
};

/// The group that names the file itself, or else its folder. Empty if none does.
std::string groupOf(std::span<const GroupMember> members, const std::string& path);

/// A group for each folder that is, or holds, one of the inputs. Folders of one name are told apart by their parents.
std::vector<GroupMember> groupsByFolder(std::span<const Input> inputs);

} // namespace ocellus::analysis
