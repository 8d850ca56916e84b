#include "ui/panels/pipeline/kernel_form.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/panels/pipeline/number_editor.h"
#include "ui/panels/pipeline/text_editor.h"

#include <QVBoxLayout>

namespace ocellus::panels {
namespace {

/// Without a range hint in the kernel, the slider extends to a few times the initial value.
Range sliderRangeFor(const sandbox::KernelArgument& argument, const Value& value)
{
    if (argument.hint)
        return argument.hint->range;
    const double start = std::holds_alternative<double>(value) ? std::get<double>(value) : 1;
    const bool isInteger = argument.type.kind != sandbox::NumberType::Kind::Float;
    const double max = std::max(4 * std::abs(start), isInteger ? 16.0 : double(start == 0));
    return {start < 0 ? -max : 0, max};
}

SettingEditor* editorFor(const sandbox::KernelArgument& argument, const Settings& settings)
{
    Setting setting = Setting::forKernelArgument(interned(argument.name));
    setting.help = interned(argument.type.name + (argument.role == ArgumentRole::Array ? "*" : ""));
    if (argument.role == ArgumentRole::Array)
        return SettingEditor::create(setting);
    if (argument.type.lanes > 1)
        return new TextEditor(setting, KernelForm::tr("%1 numbers").arg(argument.type.lanes));
    constexpr double widestField = 1e12;
    setting.range = {std::max(argument.type.range().min, -widestField),
                     std::min(argument.type.range().max, widestField)};
    setting.isInteger = argument.type.kind != sandbox::NumberType::Kind::Float;
    setting.defaultValue = argument.hint ? argument.hint->defaultValue : 1;
    return new NumberEditor(setting, sliderRangeFor(argument, settings.valueOf(setting)));
}

} // namespace

KernelForm::KernelForm(const controllers::KernelManager& kernels) : kernels_(kernels)
{
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins({});
    rows->setSpacing(6);
}

void KernelForm::load(const Step& step)
{
    const sandbox::KernelBuildReport* report = kernels_.interfaceOf(step);
    const std::vector<sandbox::KernelArgument> arguments =
        report ? report->arguments : std::vector<sandbox::KernelArgument>();
    Macros macros = report ? Macros(report->macros.begin(), report->macros.end()) : Macros();
    for (const auto& [name, value] : step.settings.given()) {
        if (name.starts_with(Setting::definePrefix))
            macros.emplace(name.substr(Setting::definePrefix.size()), "");
    }
    if (arguments != arguments_ || macros != macros_) {
        arguments_ = arguments;
        macros_ = macros;
        rebuild(step.settings);
    }
    for (SettingEditor* editor : editors_)
        editor->load(step.settings);
    setVisible(step.enabled && !editors_.empty());
}

void KernelForm::rebuild(const Settings& settings)
{
    for (SettingEditor* editor : std::exchange(editors_, {})) {
        editor->hide();
        // Disconnect only this signal: the style sheet needs destroyed() to drop the widget from its cache.
        disconnect(editor, &SettingEditor::edited, nullptr, nullptr);
        editor->deleteLater();
    }
    for (const sandbox::KernelArgument& argument : arguments_) {
        if (argument.isSetting())
            editors_.push_back(editorFor(argument, settings));
    }
    for (const auto& [name, defaultValue] : macros_) {
        Setting setting = Setting::forKernelArgument(interned(std::string(Setting::definePrefix) + name));
        setting.label = interned(name);
        editors_.push_back(new TextEditor(setting, model::toQt(defaultValue)));
    }
    for (SettingEditor* editor : editors_) {
        layout()->addWidget(editor);
        Q_EMIT editorAdded(editor);
    }
}

} // namespace ocellus::panels
