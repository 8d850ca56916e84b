#pragma once

#include "engine/pipeline/settings.h"

#include <vector>

namespace ocellus::sandbox {

/// Reads a kernel file and converts it to UTF-8. Errors name the file.
std::string readKernelText(const std::string& path);

/// An argument's default and range, from a comment such as `// gain = 1.5 (0 to 4)`.
struct ArgumentHint {
    double defaultValue = 0;
    Range range;
    bool operator==(const ArgumentHint&) const = default;
};

/// A user kernel as one source text, with the step's defines prepended and its includes expanded. Drivers differ on
/// include paths and on spaces in options, so neither is passed to them.
class KernelSource {
public:
    KernelSource(const KernelText& main, const Settings& settings);

    const std::string& text() const { return text_; }

    /// The source files, main file first.
    const std::vector<std::string>& files() const { return files_; }

    /// The name that the compiler sees for files()[file], since a real path may contain any character.
    static std::string aliasOf(std::size_t file);

    std::optional<ArgumentHint> hintFor(std::string_view argument) const;

    /// The macros that the source defines under #ifndef, with their default values.
    std::vector<std::pair<std::string, std::string>> macros() const;

    /// The parameter sweeps from comments such as `// compare UNROLL=1,4`, separated by semicolons.
    std::string proposedSweeps() const;

    /// Follows simple typedefs. Returns `name` unchanged if it is not one.
    std::string resolveTypedef(std::string name) const;

private:
    void append(const KernelText& file);
    void include(std::string_view name, const std::string& from);

    std::string text_;
    std::vector<std::string> files_;
    std::vector<std::string> onlyOnce_;
    std::vector<std::string> open_; ///< The include stack
};

} // namespace ocellus::sandbox
