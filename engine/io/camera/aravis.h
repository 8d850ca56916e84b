#pragma once

#include "engine/base/error.h"
#include "engine/io/camera/camera.h"

#include <arv.h>

#include <memory>

// RAII wrappers for Aravis's objects, and its errors as exceptions.

namespace ocellus::io::aravis {

struct Unref {
    void operator()(gpointer object) const { g_object_unref(object); }
};

template <typename Object>
using Owner = std::unique_ptr<Object, Unref>;

/// Frees the error, and throws it as an Error. Does nothing for null.
void throwIfSet(GError* error);

/// Calls a function whose last parameter is a GError**.
template <typename Function, typename... Arguments>
auto call(Function function, Arguments... arguments)
{
    GError* error = nullptr;
    if constexpr (std::is_void_v<decltype(function(arguments..., &error))>) {
        function(arguments..., &error);
        throwIfSet(error);
    } else {
        const auto result = function(arguments..., &error);
        throwIfSet(error);
        return result;
    }
}

/// A driver for the device. A `name` that is empty is read from the camera.
std::unique_ptr<Camera> driverOf(Owner<ArvDevice> device, std::string name);

/// Aravis's fake camera, showing droplets that move to the right at 100 pixels a second.
Owner<ArvDevice> openSimulatedDevice();

} // namespace ocellus::io::aravis
