#pragma once

#include <fmt/core.h>

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace ocellus {

/// Whose fault a failure is. The values are the command line's exit codes.
enum class ErrorKind { File = 1, Usage = 2, Device = 3, Difference = 4 };

/// A failure whose message is written for the person who has to mend it.
class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    Error(ErrorKind kind, fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)), kind_(kind)
    {
    }

    ErrorKind kind() const { return kind_; }

    /// The same failure, with "context: " before its message.
    Error withContext(std::string_view context) const;

    /// The same failure, laid at the door of one step of the pipeline.
    Error inStep(int index, std::string_view operation) const;
    std::optional<int> step() const { return step_; }

    /// The same failure, marked as one after which the device's context cannot be relied on.
    Error asDeviceLost() const;
    bool isDeviceLost() const { return isDeviceLost_; }

private:
    ErrorKind kind_;
    std::optional<int> step_;
    bool isDeviceLost_ = false;
};

/// A device refused an allocation. With less asked of it, the work may still succeed.
class OutOfDeviceMemory : public Error {
public:
    using Error::Error;
};

/// Whatever is being handled, as an Error. Call it inside a catch block.
Error currentError();

/// What the system says about `errno`.
std::string errnoMessage();

} // namespace ocellus
