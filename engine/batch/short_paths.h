#pragma once

#include <span>
#include <string>

namespace ocellus::batch {

/// Shortens paths for a shared document, so that it does not reveal the user's folders. A relative path under the
/// working folder is kept. Any other is reduced to its file name, plus just enough folders to tell the files apart.
class ShortPaths {
public:
    explicit ShortPaths(std::span<const std::string> paths);

    std::string of(const std::string& path) const;

private:
    std::ptrdiff_t depth_ = 1;  ///< How many trailing components are kept, at most
    std::ptrdiff_t shared_ = 0; ///< How many leading folders all paths have in common. They are never kept.
};

} // namespace ocellus::batch
