#pragma once

#include "engine/core/settings.h"

#include <vector>

namespace ocellus {

/// As UTF-8, however it was saved. Errors name the file.
std::string readKernelText(const std::string& path);

/// What a comment such as `// gain = 1.5 (0 to 4)` says of a number.
struct ArgumentHint {
    double defaultValue = 0;
    Range range;
    bool operator==(const ArgumentHint&) const = default;
};

/// A person's kernel as one text, with the step's defines before it and its includes filled in. Drivers differ on
/// include paths and on spaces in options, so they get neither.
class KernelSource {
public:
    KernelSource(const KernelText& main, const Settings& settings);

    const std::string& text() const { return text_; }

    /// The main one first.
    const std::vector<std::string>& files() const { return files_; }

    /// A path could hold anything, so the compiler knows each of those by this.
    static std::string aliasOf(std::size_t file);

    std::optional<ArgumentHint> hintFor(std::string_view argument) const;

    /// Those that it sets only if they are not set, each with that default.
    std::vector<std::pair<std::string, std::string>> macros() const;

    /// What comments such as `// compare UNROLL=1,4` propose, with semicolons between them.
    std::string proposedSweeps() const;

    /// What a plain typedef makes of the name; else the name.
    std::string resolveTypedef(std::string name) const;

private:
    void append(const KernelText& file);
    void include(std::string_view name, const std::string& from);

    std::string text_;
    std::vector<std::string> files_;
    std::vector<std::string> onlyOnce_;
    std::vector<std::string> open_; ///< Each is included by the one before
};

} // namespace ocellus
