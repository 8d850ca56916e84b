#pragma once

#include <memory>
#include <mutex>

namespace ocellus::io {

/// The one object of that type, which lives only while someone holds it. Thread-safe.
template <typename Object>
std::shared_ptr<Object> sharedInstance()
{
    static std::mutex mutex;
    static std::weak_ptr<Object> current;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Object> object = current.lock();
    if (!object)
        current = object = std::make_shared<Object>();
    return object;
}

} // namespace ocellus::io
