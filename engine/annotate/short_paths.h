#pragma once

#include <span>
#include <string>

namespace ocellus {

/// Names files in a document that others will read, without the user's folders. A relative path that stays under the
/// working folder is kept. Any other is cut to its file name, with only as many folders as tell the files apart.
class ShortPaths {
public:
    explicit ShortPaths(std::span<const std::string> paths);

    std::string of(const std::string& path) const;

private:
    std::ptrdiff_t depth_ = 1;  ///< How many trailing components are kept, at most
    std::ptrdiff_t shared_ = 0; ///< How many leading folders all paths have in common. They are never kept.
};

} // namespace ocellus
