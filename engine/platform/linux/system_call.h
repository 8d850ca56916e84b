#pragma once

#include "engine/platform/file_handle.h"

#include <cerrno>

namespace ocellus::platform {

/// Returns the result of a system call on a file, or throws if it is negative.
template <typename Result>
Result checked(Result result)
{
    if (result < 0)
        throw FileError({errno, std::generic_category()});
    return result;
}

} // namespace ocellus::platform
