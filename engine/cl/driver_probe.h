#pragma once

#include <string>
#include <tuple>

namespace ocellus {

/// What came of loading one driver, past the loader. `fields` is for a Message.
struct DriverProbe {
    std::string loadError; ///< Empty if its library could be loaded
    int platforms = 0;     ///< By its own account
    bool isHidden = false; ///< It has platforms, and the loader shows none of them
    std::string loader;    ///< The file of that

    static auto fields(auto& self) { return std::tie(self.loadError, self.platforms, self.isHidden, self.loader); }
};

/// For a child process that has made no OpenCL call yet. It sees no other driver afterwards.
DriverProbe probeDriver(const std::string& vendorFile, const std::string& library);

} // namespace ocellus
