#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::io {

/// A node of an ND2 file's metadata: a number, a text, an array of bytes, or a list of named nodes.
struct Nd2Value {
    std::string name;
    std::optional<double> stored; ///< A number in the binary form
    std::string text;             ///< A text in UTF-8, an array's bytes, or any value in the XML form
    std::vector<Nd2Value> children;

    /// Parses a metadata chunk: XML in version 2 of the format, and binary in version 3. Returns the structure in it.
    static Nd2Value parse(std::string_view chunk);

    /// An empty node if there is no such child.
    const Nd2Value& operator[](std::string_view child) const;

    double number(double defaultValue = 0) const;

    /// The number as a size or a code. 0 if it is negative or too large for an int.
    int count() const;
};

} // namespace ocellus::io
