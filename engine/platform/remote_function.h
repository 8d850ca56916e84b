#pragma once

#include "engine/platform/worker.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace ocellus::platform {

/// Serialises any value that cereal supports, for the same version of Ocellus on the same machine.
std::string toBytes(const auto& value)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    return std::move(stream).str();
}

template <typename Value>
Value fromBytes(std::string bytes)
{
    std::istringstream stream(std::move(bytes));
    Value value{};
    try {
        cereal::BinaryInputArchive{stream}(value);
    } catch (const std::exception&) {
        // A kernel that writes out of bounds may have corrupted the sender's memory.
        throw Error(ErrorKind::Device, "the OpenCL worker sent a damaged answer");
    }
    return value;
}

/// A function that runs in a Worker. The parent calls this object, and the worker lists its service().
template <typename Result, typename... Arguments>
struct RemoteFunction {
    std::string_view name;
    Result (*function)(Arguments...);

    Result operator()(Worker& worker, const WaitOptions& waitOptions, const Arguments&... arguments) const
    {
        return fromBytes<Result>(worker.call(name, toBytes(std::tie(arguments...)), waitOptions));
    }

    Services::value_type service() const
    {
        return {name, [call = function](const std::string& request) {
                    return toBytes(std::apply(call, fromBytes<std::tuple<std::decay_t<Arguments>...>>(request)));
                }};
    }
};

template <typename Result, typename... Arguments>
RemoteFunction(std::string_view, Result (*)(Arguments...)) -> RemoteFunction<Result, Arguments...>;

} // namespace ocellus::platform
