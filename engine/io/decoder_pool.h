#pragma once

#include "engine/platform/remote_function.h"

#include <condition_variable>
#include <mutex>

namespace ocellus::io {

/// Worker processes for the libraries that may abort or hang on a damaged file: GDCM and jxrlib. Thread-safe.
class DecoderPool {
public:
    /// The pool that all open files share. Its workers start on demand, and end when the last file is closed.
    static std::shared_ptr<DecoderPool> shared();

    /// Waits for a free worker, and runs `function` in it. A crash becomes an Error that names `format`.
    template <typename Result, typename... Arguments>
    Result run(std::string_view format, const platform::RemoteFunction<Result, Arguments...>& function,
               const std::type_identity_t<Arguments>&... arguments)
    {
        return platform::fromBytes<Result>(call(format, function.name, platform::toBytes(std::tie(arguments...))));
    }

private:
    std::string call(std::string_view format, std::string_view service, std::string request);

    std::mutex mutex_;
    std::condition_variable released_;
    std::vector<std::unique_ptr<platform::Worker>> idle_;
    int busy_ = 0;
};

/// The worker's side.
platform::Services decoderServices();

} // namespace ocellus::io
