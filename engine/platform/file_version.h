#pragma once

#include <string>

namespace ocellus::platform {

/// A token that changes whenever the file is created, deleted, written or replaced, even with the same size and
/// modification time. For a folder, it covers the non-hidden files and a Zarr's attributes. Unlike fileStampOf(), it is
/// meaningless on another machine.
std::string fileVersionOf(const std::string& path);

} // namespace ocellus::platform
