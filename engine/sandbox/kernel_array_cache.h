#pragma once

#include "engine/sandbox/signature.h"

#include <deque>
#include <mutex>

namespace ocellus {

/// Fills a kernel's pointers. It keeps the last few arrays for as long as their files stay the same, so that they can
/// stay on the device too. For any thread.
class KernelArrayCache {
public:
    /// `value` is a .npy file, or numbers. They come in C order, in the argument's type. An array that the kernel may
    /// write to gets a new id each time, so that every run starts from the file.
    Binding fill(const KernelArgument& argument, const Value& value);

private:
    struct Known {
        Value value;
        NumberType type;
        std::string version; ///< Of its file
        Image bytes;
        std::uint64_t id = 0;
    };

    std::mutex mutex_;
    std::deque<Known> known_;
};

/// A number, or typed ones in reading order. Throws for any other value.
std::vector<double> numbersIn(const Value& value);

} // namespace ocellus
