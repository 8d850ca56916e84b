#pragma once

#include "engine/core/image.h"
#include "engine/core/matrix.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

// A setting is declared once, as a constant of one of the types below. Forms, flags, JSON, checks and the reference
// page all come from that declaration.

namespace ocellus {

class Settings;
struct ReferenceFeatures;
struct BoundKernel;

struct Range {
    double min = 0;
    double max = 0;
    bool operator==(const Range&) const = default;
};

/// Says whether a setting has any effect, given the others. Forms hide those that have none.
using RelevanceTest = bool (*)(const Settings&);

struct RealParameter {
    std::string_view name, label;
    Range range;
    double defaultValue;
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
};

/// A number that the operation works out from the picture when it is left out.
struct AutoParameter {
    std::string_view name, label;
    Range range;
    double initialValue; ///< Where a form starts when the person takes over
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
    bool isInteger = false;
};

struct IntParameter {
    std::string_view name, label;
    Range range;
    int defaultValue;
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
};

struct BoolParameter {
    std::string_view name, label;
    bool defaultValue;
    std::string_view help;
};

template <typename Enum>
struct ChoiceParameter {
    std::string_view name, label;
    std::span<const std::string_view> options; ///< In the order of the enumerators
    Enum defaultValue;
    std::string_view help;
    RelevanceTest relevant = nullptr;
};

/// A table of numbers, typed or kept in a file.
struct MatrixParameter {
    std::string_view name, label, help;
    Matrix (*start)(const Settings&); ///< What a form's grid first shows
};

/// A picture in a file.
struct ImageFileParameter {
    std::string_view name, label, help;
};

/// One line, kept as it is typed.
struct TextParameter {
    std::string_view name, label, help;
    std::string_view example;
    void (*check)(std::string_view) = nullptr; ///< Throws for a line that makes no sense
};

/// A file of OpenCL C.
struct KernelFileParameter {
    std::string_view name, label, help;
};

/// A file that a setting names. The executor reads it before an operation sees the setting.
struct FileName {
    std::string path;
    bool operator==(const FileName&) const = default;
};

/// What the executor puts in place of a picture's FileName. Copies share their pixels, and only they are equal.
struct LoadedImage {
    std::string path;
    Image image;
    std::array<double, 3> means{}; ///< Of each channel
    std::shared_ptr<const ReferenceFeatures>
        features; ///< Once the executor has studied it, for a step that looks for it

    bool operator==(const LoadedImage& other) const
    {
        return image.memory() == other.image.memory() && features == other.features;
    }
};

/// What the window puts in place of a kernel's FileName, so that what is typed there runs before it is saved.
struct KernelText {
    std::string path;
    std::string text;
    bool operator==(const KernelText&) const = default;
};

/// What the executor puts in place of either.
struct LoadedKernel {
    std::shared_ptr<const BoundKernel> bound;
    bool operator==(const LoadedKernel& other) const;
};

/// std::monostate stands for "not given": automatic, or no table, picture, text or file.
using Value =
    std::variant<std::monostate, double, bool, std::string, Matrix, FileName, LoadedImage, KernelText, LoadedKernel>;

/// Any declaration, for the code that treats them all alike.
struct Setting {
    enum class Kind {
        RealParameter,
        AutoParameter,
        IntParameter,
        BoolParameter,
        ChoiceParameter,
        MatrixParameter,
        ImageFileParameter,
        TextParameter,
        KernelFileParameter,
        Numbers
    };

    // NOLINTBEGIN(google-explicit-constructor): an operation lists its declarations as they are.
    Setting(const RealParameter& real);
    Setting(const AutoParameter& automatic);
    Setting(const IntParameter& integer);
    Setting(const BoolParameter& flag);
    Setting(const MatrixParameter& table);
    Setting(const ImageFileParameter& image);
    Setting(const TextParameter& text);
    Setting(const KernelFileParameter& file);

    template <typename Enum>
    Setting(const ChoiceParameter<Enum>& choice)
        : kind(Kind::ChoiceParameter), name(choice.name), label(choice.label), help(choice.help),
          options(choice.options),
          defaultValue(std::string(choice.options[static_cast<std::size_t>(choice.defaultValue)])),
          relevant(choice.relevant)
    {
    }
    // NOLINTEND(google-explicit-constructor)

    /// One that a person's kernel declares: a line of text for "define.NAME", and else a number, numbers or a file. The
    /// name must outlive it.
    static Setting forKernelArgument(std::string_view name);
    static constexpr std::string_view definePrefix = "define.";

    /// The value that `text` stands for, as typed on a command line. Throws an Error that names the setting.
    Value parse(std::string_view text) const;

    /// Throws an Error that names the setting unless `value` is one that it can take.
    void check(const Value& value) const;

    /// What the setting takes, as in "a number from 0.1 to 200".
    std::string describeAllowed() const;

    bool takesFile() const
    {
        return kind == Kind::MatrixParameter || kind == Kind::ImageFileParameter || kind == Kind::KernelFileParameter ||
               kind == Kind::Numbers;
    }

    /// Whether it can as well be given in a real unit.
    bool isLength() const { return unit == "px" && !isInteger; }
    bool isRelevant(const Settings& settings) const { return !relevant || relevant(settings); }

    Kind kind;
    std::string_view name, label, help, unit, example;
    Range range;
    double initialValue = 0;
    bool isInteger = false;
    std::span<const std::string_view> options;
    Value defaultValue;
    RelevanceTest relevant = nullptr;
    Matrix (*start)(const Settings&) = nullptr;
    void (*checkText)(std::string_view) = nullptr;
};

/// The text that Setting::parse reads back as `value`.
std::string formatValue(const Value& value);

/// The values that were given for one step. Reading through a declaration gives its type, and its default if need be.
class Settings {
public:
    double operator[](const RealParameter& real) const;
    std::optional<double> operator[](const AutoParameter& automatic) const;
    int operator[](const IntParameter& integer) const;
    bool operator[](const BoolParameter& flag) const;

    /// Null when none is given, or its file has not been read yet.
    const Matrix* operator[](const MatrixParameter& table) const { return find<Matrix>(table.name); }
    const LoadedImage* operator[](const ImageFileParameter& image) const { return find<LoadedImage>(image.name); }
    const std::string* operator[](const TextParameter& text) const { return find<std::string>(text.name); }
    const BoundKernel* operator[](const KernelFileParameter& file) const;

    template <typename Enum>
    Enum operator[](const ChoiceParameter<Enum>& choice) const
    {
        const auto* given = find<std::string>(choice.name);
        for (std::size_t i = 0; given && i < choice.options.size(); ++i) {
            if (choice.options[i] == *given)
                return static_cast<Enum>(i);
        }
        return choice.defaultValue;
    }

    bool has(std::string_view name) const { return values_.contains(name); }
    const std::map<std::string, Value, std::less<>>& given() const { return values_; }

    /// The given value, or else the default.
    const Value& valueOf(const Setting& setting) const;

    /// A copy, since the default would go with the setting.
    Value valueOf(const Setting&& setting) const { return valueOf(setting); }

    /// Checks the value first. std::monostate goes back to the default.
    void set(const Setting& setting, Value value);

    bool operator==(const Settings&) const = default;

private:
    template <typename Type>
    const Type* find(std::string_view name) const
    {
        const auto found = values_.find(name);
        return found == values_.end() ? nullptr : std::get_if<Type>(&found->second);
    }

    std::map<std::string, Value, std::less<>> values_;
};

} // namespace ocellus
