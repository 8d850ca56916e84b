#include "engine/api/errors.h"
#include "engine/api/pipeline_data.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/ops/operation.h"
#include "engine/platform/files.h"

namespace ocellus::api {
namespace {

SettingDescription::Kind publicKindOf(const Setting& setting)
{
    using enum SettingDescription::Kind;
    switch (setting.kind) {
    case Setting::Kind::Bool:
        return Flag;
    case Setting::Kind::Choice:
        return Choice;
    case Setting::Kind::Text:
        return Text;
    case Setting::Kind::Matrix:
        return Weights;
    case Setting::Kind::ImageFile:
        return ImageFile;
    case Setting::Kind::KernelFile:
        return KernelFile;
    default:
        if (setting.isInteger)
            return Integer;
        return setting.isLength() ? Length : Number;
    }
}

SettingDescription descriptionOf(const Setting& setting)
{
    const bool hasDefault = !std::holds_alternative<std::monostate>(setting.defaultValue);
    return {.name = std::string(setting.name),
            .help = std::string(setting.help),
            .kind = publicKindOf(setting),
            .allowed = setting.describeAllowed(),
            .defaultValue = hasDefault ? formatValue(setting.defaultValue) : "",
            .choices = {setting.options.begin(), setting.options.end()}};
}

} // namespace

std::vector<OperationDescription> operations()
{
    std::vector<OperationDescription> all;
    for (const OperationInfo* operation : ops::catalogue()) {
        all.push_back({std::string(operation->name), std::string(operation->summary), {}, operation->takesArguments});
        std::ranges::transform(operation->settings, std::back_inserter(all.back().settings), descriptionOf);
    }
    return all;
}

std::string textOf(const SettingValue& value)
{
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

struct Step::Data {
    pipeline::Step step;
};

Step::Step(const std::string& operation, const std::vector<std::pair<std::string, SettingValue>>& settings)
{
    std::vector<std::string> words{operation};
    for (const auto& [name, value] : settings)
        words.push_back(name + "=" + textOf(value));
    data_ = std::make_shared<Data>(Data{withPublicErrors([&] { return parseStep(ops::catalogue(), words); })});
}

Pipeline::Pipeline(std::initializer_list<Step> steps)
{
    const auto data = std::make_shared<Data>();
    for (const Step& step : steps)
        data->document.pipeline.push_back(step.data_->step);
    data_ = data;
}

Pipeline Pipeline::load(const std::string& path)
{
    return withPublicErrors([&] {
        const auto data = std::make_shared<Data>(Data{.path = path});
        if (platform::extensionOf(path) == document::workspaceExtension)
            data->document = document::loadWorkspace(ops::catalogue(), path);
        else
            data->document.pipeline = document::loadPipeline(ops::catalogue(), path);
        data->loadedSteps = data->document.pipeline.size();
        Pipeline loaded;
        loaded.data_ = data;
        return loaded;
    });
}

Pipeline Pipeline::then(const Step& step) const
{
    const auto data = std::make_shared<Data>(*data_);
    data->document.pipeline.push_back(step.data_->step);
    Pipeline longer;
    longer.data_ = data;
    return longer;
}

} // namespace ocellus::api
