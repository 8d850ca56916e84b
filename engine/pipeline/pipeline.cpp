#include "engine/pipeline/pipeline.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/data/appearance.h"

namespace ocellus::inline pipeline {

Setting OperationInfo::setting(std::string_view key) const
{
    if (takesArguments && std::ranges::count(settings, key, &Setting::name) == 0)
        return Setting::forKernelArgument(key);
    return findByName(settings, "setting", key, &Setting::name);
}

const Setting* OperationInfo::imageSetting() const
{
    const auto found = std::ranges::find(settings, Setting::Kind::ImageFile, &Setting::kind);
    return found == settings.end() ? nullptr : &*found;
}

const OperationInfo& findOperation(Catalogue catalogue, std::string_view name)
{
    return *findByName(catalogue, "operation", name, &OperationInfo::name);
}

std::vector<Setting> Step::allSettings() const
{
    std::vector<Setting> all = operation->settings;
    for (const auto& [name, value] : settings.given()) {
        if (operation->takesArguments && std::ranges::count(operation->settings, name, &Setting::name) == 0)
            all.push_back(Setting::forKernelArgument(name));
    }
    return all;
}

void Step::check() const
{
    if (operation->validate)
        operation->validate(settings);
}

bool isInVolume(const Pipeline& pipeline, int index)
{
    bool hasVolume = false;
    for (const Step& step : std::span(pipeline).first(index)) {
        if (step.enabled && step.operation->isProjection)
            return false;
        hasVolume |= step.enabled && step.operation->role == OperationInfo::Role::Volume;
    }
    return hasVolume;
}

bool searchesVolume(const Pipeline& pipeline, int index)
{
    return isInVolume(pipeline, index) && pipeline[index].operation->volumeSchema;
}

Detections tablesOf(const Pipeline& pipeline)
{
    Detections detections;
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        if (const Schema* schema = pipeline[index].operation->schema; schema && pipeline[index].enabled) {
            Detections own{
                {Table(searchesVolume(pipeline, index) ? *pipeline[index].operation->volumeSchema : *schema)}};
            own.setStep(index);
            detections.append(std::move(own));
        }
    }
    return detections;
}

void renumberStepReferences(Pipeline& edited, std::span<const int> order)
{
    for (Step& step : edited) {
        const IntParameter* reference = step.operation->furtherInput;
        if (!reference || !step.settings.has(reference->name))
            continue;
        int number = step.settings[*reference];
        while (number > 0 && std::ranges::count(order, number - 1) == 0)
            --number;
        if (number > 0)
            number = static_cast<int>(std::ranges::find(order, number - 1) - order.begin()) + 1;
        step.settings.set(*reference, static_cast<double>(number));
    }
}

std::vector<const Layer*> layersOf(Catalogue catalogue)
{
    std::vector<const Layer*> layers;
    for (const OperationInfo* operation : catalogue) {
        if (operation->schema)
            layers.push_back(operation->schema);
    }
    layers.insert(layers.end(), {&labelLayer, &nearMissLayer, &trackLayer, &tileLayer});
    return layers;
}

Step parseStep(Catalogue catalogue, std::span<const std::string> words)
{
    if (words.empty())
        throw Error(ErrorKind::Usage, "--step needs the name of an operation");
    Step step{.operation = &findOperation(catalogue, words.front())};
    try {
        for (const std::string_view word : words.subspan(1)) {
            const std::size_t equals = word.find('=');
            if (equals == std::string_view::npos)
                throw Error(ErrorKind::Usage, "\"{}\" is not KEY=VALUE. Inputs go before the first --step.", word);
            const Setting setting = step.operation->setting(word.substr(0, equals));
            if (step.settings.has(setting.name))
                throw Error(ErrorKind::Usage, "{} is given twice", setting.name);
            step.settings.set(setting, setting.parse(word.substr(equals + 1)));
        }
        step.check();
    } catch (const Error& error) {
        throw error.withContext(step.operation->name);
    }
    return step;
}

void checkOrder(const Settings& settings, const AutoParameter& lower, const AutoParameter& upper)
{
    const std::optional<double> min = settings[lower];
    const std::optional<double> max = settings[upper];
    if (min && max && *min > *max)
        throw Error(ErrorKind::Usage, "{} ({}) must not be above {} ({})", lower.name, *min, upper.name, *max);
}

} // namespace ocellus::inline pipeline
