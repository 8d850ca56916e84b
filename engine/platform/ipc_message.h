#pragma once

#include "engine/base/error.h"
#include "engine/data/image.h"

#include <cstring>
#include <tuple>
#include <vector>

namespace ocellus::platform {

/// Serialises values between a parent and a child process of the same program. Values are read in the order they were
/// written. Supports strings, vectors, images, trivially copyable types, and structs whose static `fields(self)`
/// returns a std::tie of their members.
class IpcMessage {
public:
    IpcMessage() = default;
    explicit IpcMessage(std::string bytes) : bytes_(std::move(bytes)) {}

    template <typename... Values>
    static IpcMessage of(const Values&... values)
    {
        IpcMessage message;
        (message.put(values), ...);
        return message;
    }

    const std::string& bytes() const { return bytes_; }

    template <typename Value>
    Value take()
    {
        Value value{};
        fill(value);
        return value;
    }

private:
    template <typename Value>
    void put(const Value& value)
    {
        if constexpr (requires { Value::fields(value); }) {
            std::apply([this](const auto&... members) { (this->put(members), ...); }, Value::fields(value));
        } else if constexpr (std::is_same_v<Value, Image>) {
            put(value.empty() ? PixelFormat() : value.format());
            append(value.empty() ? std::span<const std::byte>() : value.bytes());
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            append(std::as_bytes(std::span(&value, 1)));
        } else {
            put(value.size());
            for (const auto& item : value)
                put(item);
        }
    }

    template <typename Value>
    void fill(Value& value)
    {
        if constexpr (requires { Value::fields(value); }) {
            std::apply([this](auto&... members) { (this->fill(members), ...); }, Value::fields(value));
        } else if constexpr (std::is_same_v<Value, Image>) {
            const auto format = take<PixelFormat>();
            if (checkedLength(format.bytes()) == 0)
                return;
            value = Image(format.shape, format.type);
            copyTo(value.bytes());
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            copyTo(std::as_writable_bytes(std::span(&value, 1)));
        } else {
            value.resize(checkedLength(take<std::size_t>()));
            for (auto& item : value)
                fill(item);
        }
    }

    void append(std::span<const std::byte> bytes)
    {
        bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }

    void copyTo(std::span<std::byte> bytes)
    {
        std::memcpy(bytes.data(), bytes_.data() + taken_, checkedLength(bytes.size()));
        taken_ += bytes.size();
    }

    /// A kernel that writes out of bounds may have corrupted the sender's memory.
    std::size_t checkedLength(std::size_t length) const
    {
        if (length > bytes_.size() - taken_)
            throw Error(ErrorKind::Device, "the OpenCL child process sent a damaged answer");
        return length;
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

} // namespace ocellus::platform
