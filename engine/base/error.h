#pragma once

#include <fmt/core.h>

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace ocellus::inline base {

/// The category of an Error. The values are the command line's exit codes.
enum class ErrorKind { File = 1, Usage = 2, Device = 3, Difference = 4 };

/// An exception whose message is written for the user.
class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    Error(ErrorKind kind, fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)), kind_(kind)
    {
    }

    ErrorKind kind() const { return kind_; }

    /// A copy with "context: " before its message.
    Error withContext(std::string_view context) const;

    /// A copy attributed to one step of the pipeline.
    Error inStep(int index, std::string_view operation) const;
    std::optional<int> step() const { return step_; }

    /// A copy marked as having left the device's OpenCL context unusable.
    Error asDeviceLost() const;
    bool isDeviceLost() const { return isDeviceLost_; }

private:
    ErrorKind kind_;
    std::optional<int> step_;
    bool isDeviceLost_ = false;
};

/// A device allocation failed. The work may still succeed with less memory.
class OutOfDeviceMemory : public Error {
public:
    using Error::Error;
};

/// The current exception as an Error. Call it inside a catch block.
Error currentError();

/// The message for the current `errno`.
std::string errnoMessage();

} // namespace ocellus::inline base
