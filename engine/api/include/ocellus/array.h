#pragma once

#include <ocellus/error.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

namespace ocellus::api {

enum class DataType { UInt8, UInt16, Float32, Int16, Int32, UInt32, Float64 };

template <typename Value>
constexpr DataType dataTypeOf()
{
    if constexpr (std::is_same_v<Value, std::uint8_t>) {
        return DataType::UInt8;
    } else if constexpr (std::is_same_v<Value, std::uint16_t>) {
        return DataType::UInt16;
    } else if constexpr (std::is_same_v<Value, std::int16_t>) {
        return DataType::Int16;
    } else if constexpr (std::is_same_v<Value, std::int32_t>) {
        return DataType::Int32;
    } else if constexpr (std::is_same_v<Value, std::uint32_t>) {
        return DataType::UInt32;
    } else if constexpr (std::is_same_v<Value, float>) {
        return DataType::Float32;
    } else {
        static_assert(std::is_same_v<Value, double>, "An Array cannot hold this type");
        return DataType::Float64;
    }
}

/// Numbers with a shape and strides, as in NumPy. Copies share the numbers.
struct Array {
    /// The first number. It must own the memory, which the library may read until shortly after a cancelled run.
    std::shared_ptr<const void> data;
    DataType type = DataType::UInt8;
    std::vector<std::size_t> shape;
    std::vector<std::ptrdiff_t> strides; ///< In numbers, not bytes. Empty for C order, which all results have.

    /// Takes over the values, which are in C order.
    template <typename Value>
    static Array of(std::vector<Value> values, std::vector<std::size_t> shape)
    {
        const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
        Array array{{owner, owner->data()}, dataTypeOf<Value>(), std::move(shape), {}};
        if (array.size() != owner->size())
            throw Error(Error::Kind::Usage, "The array's shape does not match its number of values.");
        return array;
    }

    std::size_t size() const { return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()); }

    /// Valid for as long as a copy of the array exists. Throws unless it has that type and is in C order.
    template <typename Value>
    std::span<const Value> values() const
    {
        if (type != dataTypeOf<Value>() || !strides.empty())
            throw Error(Error::Kind::Usage, "The array is of another type, or has strides.");
        return {static_cast<const Value*>(data.get()), size()};
    }
};

} // namespace ocellus::api
