#pragma once

#include "engine/data/image.h"
#include "engine/data/pixel_size.h"
#include "engine/data/series.h"
#include "engine/data/units.h"
#include "engine/pipeline/matrix.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

// A setting is declared once, as a constant of one of the *Parameter types below. Forms, flags, JSON, validation and
// the reference page are all generated from that declaration.

namespace ocellus::ops {
struct ReferenceFeatures;
}

namespace ocellus::inline pipeline {

class Settings;
struct BoundKernel;

/// An inclusive range of numbers.
struct Range {
    double min = 0;
    double max = 0;
    bool operator==(const Range&) const = default;
};

/// Says whether a setting has any effect, given the others. Forms hide those that have none.
using RelevanceTest = bool (*)(const Settings&);

/// Declares a floating-point setting.
struct RealParameter {
    std::string_view name, label;
    Range range;
    double defaultValue;
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
};

/// Declares a numeric setting that the operation estimates from the image when it is not given.
struct AutoParameter {
    std::string_view name, label;
    Range range;
    double initialValue; ///< What a form shows when the user switches to manual
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
    bool isInteger = false;
};

/// Declares an integer setting.
struct IntParameter {
    std::string_view name, label;
    Range range;
    int defaultValue;
    std::string_view unit, help;
    RelevanceTest relevant = nullptr;
};

/// Declares an on/off setting.
struct BoolParameter {
    std::string_view name, label;
    bool defaultValue;
    std::string_view help;
};

/// Declares a setting that is one of an enum's values.
template <typename Enum>
struct ChoiceParameter {
    std::string_view name, label;
    std::span<const std::string_view> options; ///< In the order of the enumerators
    Enum defaultValue;
    std::string_view help;
    RelevanceTest relevant = nullptr;
};

/// Declares a matrix setting, given inline or as a file.
struct MatrixParameter {
    std::string_view name, label, help;
    Matrix (*start)(const Settings&); ///< The initial content of a form's grid
};

/// Declares a setting that names an image file.
struct ImageFileParameter {
    std::string_view name, label, help;

    /// The file is a label image with a frame for each frame of the source, and its name may hold {name}.
    bool holdsLabels = false;
    bool readsStack = false; ///< All of its frames are read, as LoadedImage::slices
};

/// Declares a setting of one line of text, stored verbatim.
struct TextParameter {
    std::string_view name, label, help;
    std::string_view example;
    void (*check)(std::string_view) = nullptr; ///< Throws if the text is invalid
};

/// Declares a setting that names an OpenCL C file.
struct KernelFileParameter {
    std::string_view name, label, help;
};

/// A setting's value that is a path. The executor loads the file before the operation sees the setting.
struct FileName {
    std::string path;
    bool operator==(const FileName&) const = default;
};

/// A loaded image file, which the executor substitutes for its FileName. Copies share their pixels, and equality
/// compares identity, not content.
struct LoadedImage {
    std::string path;
    Image image;
    std::vector<double> means; ///< Per channel
    /// Computed by the executor if a step searches for this image.
    std::shared_ptr<const ops::ReferenceFeatures> features;

    /// For a label image: its numbers, in ascending order. `image` is UInt32, and holds their ranks from 1.
    std::vector<std::int32_t> labels;

    /// For a setting that reads a stack: its frames, of which `image` is the first, and their pixel size.
    std::vector<Image> slices;
    std::optional<PixelSize> pixelSize;

    bool operator==(const LoadedImage& other) const
    {
        return image.memory() == other.image.memory() && features == other.features;
    }
};

/// Unsaved kernel source from the editor, which the window substitutes for the kernel's FileName.
struct KernelText {
    std::string path;
    std::string text;
    bool operator==(const KernelText&) const = default;
};

/// A bound kernel, which the executor substitutes for a FileName or a KernelText.
struct LoadedKernel {
    std::shared_ptr<const BoundKernel> bound;
    bool operator==(const LoadedKernel& other) const;
};

/// A setting's value. std::monostate means "not given": automatic, or no matrix, image, text or file. The
/// executor converts a Length to pixels, by each frame's own pixel size.
using Value = std::variant<std::monostate, double, bool, std::string, Matrix, FileName, LoadedImage, KernelText,
                           LoadedKernel, Length>;

/// A type-erased setting declaration, for code that handles all kinds alike.
struct Setting {
    enum class Kind { Real, Auto, Int, Bool, Choice, Matrix, ImageFile, Text, KernelFile, Numbers };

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
        : kind(Kind::Choice), name(choice.name), label(choice.label), help(choice.help), options(choice.options),
          defaultValue(std::string(choice.options[static_cast<std::size_t>(choice.defaultValue)])),
          relevant(choice.relevant)
    {
    }
    // NOLINTEND(google-explicit-constructor)

    /// A setting declared by a user's kernel: text for "define.NAME", and otherwise a number, several numbers or a
    /// file. `name` must outlive the result.
    static Setting forKernelArgument(std::string_view name);
    static constexpr std::string_view definePrefix = "define.";

    /// Parses a value as typed on a command line. Throws an Error that names the setting.
    Value parse(std::string_view text) const;

    /// Throws an Error that names the setting unless `value` is valid for it.
    void check(const Value& value) const;

    /// Describes the allowed values, as in "a number from 0.1 to 200".
    std::string describeAllowed() const;

    bool takesFile() const
    {
        return kind == Kind::Matrix || kind == Kind::ImageFile || kind == Kind::KernelFile || kind == Kind::Numbers;
    }

    /// Whether it is a length, which may also be given in a physical unit.
    bool isLength() const { return unit == "px" && !isInteger; }
    bool isRelevant(const Settings& settings) const { return !relevant || relevant(settings); }

    Kind kind;
    std::string_view name, label, help, unit, example;
    Range range;
    double initialValue = 0;
    bool isInteger = false;
    bool holdsLabels = false, readsStack = false;
    std::span<const std::string_view> options;
    Value defaultValue;
    RelevanceTest relevant = nullptr;
    Matrix (*start)(const Settings&) = nullptr;
    void (*checkText)(std::string_view) = nullptr;
};

/// The text that Setting::parse reads back as `value`.
std::string formatValue(const Value& value);

/// How a step's input relates to the scene. The executor sets it for the steps that ask, and it is not saved.
struct SceneGeometry {
    double pixelAspect = 1;             ///< See Frame::pixelAspect()
    std::vector<Region> regions;        ///< Of interest, in the coordinates of the step's input
    double sliceSpacing = 1;            ///< See PixelSize::sliceSpacing()
    bool isInVolume = false;            ///< The step comes after a volume step
    std::optional<PixelSize> pixelSize; ///< Of the step's input
    std::vector<Optics> optics;         ///< By channel
    bool wasRunOnSlices = false; ///< For a pass across slices: the step's `record` has already been applied to each

    bool operator==(const SceneGeometry&) const = default;
};

/// The setting values of one step. Indexing with a declaration returns the typed value, or its default.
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

    /// Returns a copy, since a reference to a temporary's default would dangle.
    Value valueOf(const Setting&& setting) const { return valueOf(setting); }

    /// Validates the value first. std::monostate resets it to the default.
    void set(const Setting& setting, Value value);

    bool operator==(const Settings&) const = default;

    SceneGeometry scene;

private:
    template <typename Type>
    const Type* find(std::string_view name) const
    {
        const auto found = values_.find(name);
        return found == values_.end() ? nullptr : std::get_if<Type>(&found->second);
    }

    std::map<std::string, Value, std::less<>> values_;
};

} // namespace ocellus::inline pipeline
