#pragma once

#include <string>

namespace ocellus {

/// Changes whenever the file is written or replaced, even by one of the same size and modification time, or comes or
/// goes. A folder's covers its files, but for hidden ones. Unlike fileStampOf(), it means nothing on another machine.
std::string fileVersionOf(const std::string& path);

} // namespace ocellus
