#pragma once

#include <ocellus/export.h>

#include <stdexcept>
#include <string>

namespace ocellus::api {

/// What the library throws. Its message is the one that the command line prints.
class OCELLUS_EXPORT Error : public std::runtime_error {
public:
    /// The values are the command line's exit codes.
    enum class Kind { File = 1, Usage = 2, Device = 3 };

    Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

} // namespace ocellus::api
