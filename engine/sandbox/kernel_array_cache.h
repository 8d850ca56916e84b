#pragma once

#include "engine/sandbox/signature.h"

#include <deque>
#include <mutex>

namespace ocellus::sandbox {

/// Loads the data for a user kernel's pointer arguments. The last few arrays are cached while their files are
/// unchanged, so that they can stay on the device too. Thread-safe.
class KernelArrayCache {
public:
    /// `value` is a .npy file or a list of numbers. They are packed in C order, in the argument's type. A writable
    /// array gets a new id each time, so that every run starts from the file's content.
    Binding fill(const KernelArgument& argument, const Value& value);

private:
    struct CacheEntry {
        Value value;
        NumberType type;
        std::string version; ///< Of its file
        Image bytes;
        std::uint64_t id = 0;
    };

    std::mutex mutex_;
    std::deque<CacheEntry> cache_;
};

/// The numbers of a scalar or matrix value, in row-major order. Throws for any other kind of value.
std::vector<double> numbersIn(const Value& value);

} // namespace ocellus::sandbox
