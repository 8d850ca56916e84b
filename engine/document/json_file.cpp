#include "engine/document/json_file.h"

#include "engine/base/text.h"
#include "engine/platform/files.h"

#include <cmath>
#include <fstream>

namespace ocellus::document {

namespace {

/// A SAX handler that rejects duplicate keys and excessive nesting, which the library's parser accepts. The library's
/// callback interface could check them too, but takes quadratic time on an array of objects.
class Builder : public Json::json_sax_t {
public:
    explicit Builder(Json& root, std::string_view streamedKey = {}, std::function<void(const Json&)> take = {})
        : root_(root), streamedKey_(streamedKey), take_(std::move(take))
    {
    }

    /// Where parsing failed, and why.
    std::size_t errorOffset() const { return errorOffset_; }
    std::string errorMessage() const { return fmt::format("this is not JSON: {:.200}", errorMessage_); }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    /// Only negative integers come here, and "-0" must keep its sign.
    bool number_integer(number_integer_t value) override { return value == 0 ? add(-0.0) : add(value); }

    bool key(string_t& name) override
    {
        constexpr std::size_t maxKeys = 1000;
        if (open_.back()->contains(name))
            throw Error(ErrorKind::Usage, "{:.80} is given twice", dump(name, -1));
        if (open_.back()->size() == maxKeys)
            throw Error(ErrorKind::Usage, "an object has more than {} members", maxKeys);
        if (open_.size() == 1)
            isStreaming_ = take_ && name == streamedKey_;
        key_ = std::move(name);
        return true;
    }

    bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) override
    {
        const std::string_view message = error.what();
        const std::size_t colon = message.find(": ");
        errorOffset_ = byte;
        errorMessage_ = message.substr((colon == std::string_view::npos ? message.find("] ") : colon) + 2);
        return false;
    }

private:
    Json& put(Json value)
    {
        if (open_.empty())
            return root_ = std::move(value);
        Json& parent = *open_.back();
        return (parent.is_array() ? parent.emplace_back() : parent[key_]) = std::move(value);
    }

    bool add(Json value)
    {
        put(std::move(value));
        emitStreamedItem();
        return true;
    }

    bool open(Json empty)
    {
        constexpr std::size_t maxDepth = 16;
        if (open_.size() > maxDepth)
            throw Error(ErrorKind::Usage, "it is nested more than {} deep", maxDepth);
        open_.push_back(&put(std::move(empty)));
        return true;
    }

    bool close()
    {
        open_.pop_back();
        emitStreamedItem();
        return true;
    }

    void emitStreamedItem()
    {
        if (!isStreaming_ || open_.size() != 2 || !open_.back()->is_array())
            return;
        take_(open_.back()->back());
        open_.back()->clear();
    }

    Json& root_;
    std::string_view streamedKey_;
    std::function<void(const Json&)> take_;
    std::vector<Json*> open_;
    std::string key_;
    bool isStreaming_ = false;
    std::size_t errorOffset_ = 0;
    std::string errorMessage_;
};

Json build(std::string_view text, std::string_view streamedKey = {}, const std::function<void(const Json&)>& take = {})
{
    Json json;
    Builder builder(json, streamedKey, take);
    if (!Json::sax_parse(text, &builder, Json::input_format_t::json, true, true))
        throw Error(ErrorKind::Usage, "line {}: {}",
                    1 + std::ranges::count(text.substr(0, builder.errorOffset() - 1), '\n'), builder.errorMessage());
    return json;
}

} // namespace

std::string dump(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string textOf(const Json& json)
{
    return json.is_string() ? json.get<std::string>() : dump(json, -1);
}

Json parseJson(std::string_view text)
{
    return build(text);
}

Json parseJsonStreaming(const std::string& path, std::string_view key, const std::function<void(const Json&)>& take)
{
    // A file small enough for a user to have re-saved it may be in any encoding.
    constexpr std::size_t largestEdited = 16'000'000;
    if (platform::InputFile(path).size() <= largestEdited)
        return build(readDocument(path), key, take);
    Json json;
    Builder builder(json, key, take);
    if (!Json::sax_parse(std::ifstream(path, std::ios::binary), &builder))
        throw Error(ErrorKind::Usage, "byte {}: {}", builder.errorOffset(), builder.errorMessage());
    return json;
}

std::string readDocument(const std::string& path)
{
    constexpr std::size_t largestFile = 128'000'000;
    return decodeText(platform::InputFile(path).all(largestFile));
}

void checkVersion(const Json& json, std::string_view noun, std::string_view format, int version)
{
    const double given = parseNumber(textOf(json.value("version", Json()))).value_or(0);
    if (given > version) {
        throw Error(ErrorKind::Usage,
                    "it is version {} of {}, and this Ocellus reads up to version {}. Update Ocellus.", given, format,
                    version);
    }
    if (given < 1 || given != std::floor(given))
        throw Error(ErrorKind::Usage, "a {} needs \"version\": {}", noun, version);
}

} // namespace ocellus::document
