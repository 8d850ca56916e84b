#pragma once

#include "engine/base/error.h"

#include <ocellus/error.h>

namespace ocellus::api {

/// Calls `function`, and throws whatever it throws as the public Error.
template <typename Function>
decltype(auto) withPublicErrors(Function&& function)
{
    try {
        return function();
    } catch (...) {
        const base::Error error = currentError();
        throw Error(static_cast<Error::Kind>(error.kind()), error.what());
    }
}

} // namespace ocellus::api
