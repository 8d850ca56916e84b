#pragma once

#include "engine/core/settings.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus {

/// All that forms, files and flags need to know about an operation.
struct OperationInfo {
    /// A filter replaces the picture. A detector adds findings and passes the picture on. A volume step works on all
    /// the frames together.
    enum class Role { Filter, Detector, Volume };

    std::string_view name, label, summary;
    Role role = Role::Filter;
    std::vector<Setting> settings;

    /// Throws when settings that are each allowed do not go together.
    void (*validate)(const Settings&) = nullptr;

    /// Whether it also takes the settings that a person's kernel declares.
    bool takesArguments = false;

    /// Throws an Error that suggests the nearest name. An argument's setting refers to `key`.
    Setting setting(std::string_view key) const;

    /// Null unless it takes a picture.
    const Setting* imageSetting() const;
};

using Catalogue = std::span<const OperationInfo* const>;

/// Throws an Error that suggests the nearest name.
const OperationInfo& findOperation(Catalogue catalogue, std::string_view name);

struct Step {
    const OperationInfo* operation = nullptr;
    Settings settings;
    bool enabled = true;

    /// The operation's, and then the arguments that were given. Their names last while they are set in this step.
    std::vector<Setting> allSettings() const;

    /// Throws when the settings do not go together.
    void check() const;

    bool operator==(const Step&) const = default;
};

using Pipeline = std::vector<Step>;

/// A step from the words of a command line: an operation's name, then any number of KEY=VALUE.
Step parseStep(Catalogue catalogue, std::span<const std::string> words);

/// Throws, naming both settings, if both are given and `lower` is above `upper`.
void checkOrder(const Settings& settings, const AutoParameter& lower, const AutoParameter& upper);

} // namespace ocellus
