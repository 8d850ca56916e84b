#pragma once

#include <ocellus/export.h>

#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ocellus::api {

/// A setting's value. Text is read as on the command line, so it may be a choice, a length such as "12um", or a path.
using SettingValue = std::variant<bool, int, double, std::string>;

/// Describes one setting of an operation.
struct SettingDescription {
    enum class Kind { Number, Integer, Length, Flag, Choice, Text, Weights, ImageFile, KernelFile };

    std::string name, help;
    Kind kind = Kind::Number;
    std::string allowed;      ///< As in "a number from 0.1 to 200 px"
    std::string defaultValue; ///< As text. Empty if it is automatic, or there is none.
    std::vector<std::string> choices;
};

/// Describes an operation, as `ocellus-cli ops` does.
struct OperationDescription {
    std::string name, summary;
    std::vector<SettingDescription> settings;
    bool takesArguments = false; ///< It also accepts the arguments of a user's kernel
};

OCELLUS_EXPORT std::vector<OperationDescription> operations();

/// An operation and its settings, as in `Step("circles", {{"min-radius", 10}})`. The constructor checks them.
class OCELLUS_EXPORT Step {
public:
    explicit Step(const std::string& operation, const std::vector<std::pair<std::string, SettingValue>>& settings = {});

private:
    friend class Pipeline;
    struct Data;
    std::shared_ptr<const Data> data_;
};

/// A list of steps. One from a workspace also has its sources, measurement settings and manual corrections.
class OCELLUS_EXPORT Pipeline {
public:
    Pipeline(std::initializer_list<Step> steps = {});

    /// Reads a workspace (.ocellus) or a saved pipeline.
    static Pipeline load(const std::string& path);

    /// A copy with one more step at its end.
    Pipeline then(const Step& step) const;

    struct Data;

    /// For the library's own use.
    const Data& data() const { return *data_; }

private:
    std::shared_ptr<const Data> data_;
};

} // namespace ocellus::api
