#include "ui/controllers/kernel_manager.h"

#include "engine/ops/user/kernel.h"
#include "engine/runtime/setting_file_cache.h"

#include "ui/model/qt_support.h"

namespace ocellus::controllers {

using namespace std::chrono_literals;

KernelManager::KernelManager(model::Workspace& workspace) : workspace_(workspace)
{
    typingTimer_.setSingleShot(true);
    typingTimer_.setInterval(350ms);
    pollTimer_.setInterval(400ms);
    connect(&typingTimer_, &QTimer::timeout, this, &KernelManager::autosaveDrafts);
    connect(&typingTimer_, &QTimer::timeout, &workspace, &model::Workspace::notifyFilesChanged);
    connect(&pollTimer_, &QTimer::timeout, this, &KernelManager::pollFiles);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &KernelManager::synchronise);
    connect(&workspace, &model::Workspace::aboutToLoadSteps, this, [this] { trust_.revokeAll(); });
    connect(&workspace, &model::Workspace::kernelChosen, this, [this](const std::string& path) { trust_.allow(path); });
}

KernelManager::~KernelManager()
{
    isClosing_ = true;
}

void KernelManager::useDevice(const opencl::DeviceInfo& device)
{
    sandbox_ = std::make_shared<sandbox::Sandbox>(device);
    builds_.clear();
    synchronise();
}

const KernelDocument* KernelManager::documentOf(const Step& step) const
{
    const auto found = documents_.find(ops::kernelPathOf(step));
    return found == documents_.end() ? nullptr : &found->second;
}

Settings KernelManager::buildSettingsOf(const Step& step) const
{
    Settings buildSettings;
    for (const Setting& setting : step.allSettings()) {
        if (setting.name == ops::kernelName.name || setting.name.starts_with(Setting::definePrefix))
            buildSettings.set(setting, step.settings.valueOf(setting));
    }
    if (const KernelDocument* document = documentOf(step))
        buildSettings.set(ops::kernelFile, KernelText{document->path(), document->text()});
    return buildSettings;
}

const KernelBuild* KernelManager::buildOf(const Step& step) const
{
    const auto found = std::ranges::find(builds_, buildSettingsOf(step), [](const auto& entry) { return entry.first; });
    return found != builds_.end() && found->second ? &*found->second : nullptr;
}

const sandbox::KernelBuildReport* KernelManager::interfaceOf(const Step& step) const
{
    const KernelBuild* current = buildOf(step);
    if (current && !current->report.failure)
        return &current->report;
    const auto found = interfaces_.find(ops::kernelPathOf(step));
    return found == interfaces_.end() ? nullptr : &found->second;
}

void KernelManager::synchronise()
{
    for (const Step& step : workspace_.pipeline()) {
        if (const std::string path = ops::kernelPathOf(step); !path.empty())
            documents_.try_emplace(path, path, autosaveQueue_)
                .first->second.addWatchedFiles(runtime::filesNamedBy({step}));
    }
    trust_.update(workspace_.pipeline());

    std::vector<Settings> wanted;
    for (const Step& step : workspace_.pipeline()) {
        const KernelDocument* document = documentOf(step);
        if (document && document->hasText() && !needsApproval(step))
            wanted.push_back(buildSettingsOf(step));
    }
    std::erase_if(builds_, [&](const auto& entry) { return std::ranges::count(wanted, entry.first) == 0; });
    for (const Settings& buildSettings : wanted)
        build(buildSettings);
    if (documents_.empty())
        return;
    if (!pollTimer_.isActive())
        pollTimer_.start();
    Q_EMIT changed();
}

void KernelManager::build(const Settings& buildSettings)
{
    if (!sandbox_ || isBuilding() ||
        std::ranges::count(builds_, buildSettings, [](const auto& entry) { return entry.first; }) > 0)
        return;
    builds_.emplace_back(buildSettings, std::nullopt);
    isWorkerBuilding_ = true;
    worker_.post([this, buildSettings, sandbox = sandbox_] {
        model::postTo(this, [this, buildSettings, report = sandbox->build(buildSettings, [this] {
                          return isClosing_.load();
                      })] { finishBuild(buildSettings, report); });
    });
}

void KernelManager::finishBuild(const Settings& buildSettings, sandbox::KernelBuildReport report)
{
    isWorkerBuilding_ = false;
    KernelDocument& document = documents_.at(formatValue(buildSettings.valueOf(ops::kernelFile)));
    document.addWatchedFiles(report.files);
    const auto entry = std::ranges::find(builds_, buildSettings, [](const auto& any) { return any.first; });
    if (entry != builds_.end()) {
        entry->second = {report};
        // A build triggered by undo or redo must not edit the step, since that would clear the redo history.
        const auto known = interfaces_.find(document.path());
        const bool isReplay =
            workspace_.history().canRedo() && known != interfaces_.end() && known->second.source == report.source;
        if (!report.failure && !isReplay)
            syncStepSettings(interfaces_[document.path()] = std::move(report), buildSettings);
    }
    workspace_.notifyFilesChanged();
}

void KernelManager::syncStepSettings(const sandbox::KernelBuildReport& report, const Settings& buildSettings)
{
    for (int index = 0; index < std::ssize(workspace_.pipeline()); ++index) {
        const Step before = workspace_.pipeline()[index];
        if (!ops::isKernelStep(before) || buildSettingsOf(before) != buildSettings)
            continue;
        Step step = before;
        for (const Setting& setting : before.allSettings()) {
            if (setting.kind == Setting::Kind::Numbers &&
                std::ranges::count(report.arguments, setting.name, &sandbox::KernelArgument::name) == 0) {
                removedArguments_[{report.path, std::string(setting.name)}] = before.settings.valueOf(setting);
                step.settings.set(setting, {});
            }
        }
        for (const sandbox::KernelArgument& argument : report.arguments) {
            if (!argument.isSetting() || step.settings.has(argument.name))
                continue;
            if (auto previous = removedArguments_.extract({report.path, argument.name}))
                step.settings.set(Setting::forKernelArgument(argument.name), previous.mapped());
            else if (argument.role == ArgumentRole::Scalar && !argument.hint)
                step.settings.set(Setting::forKernelArgument(argument.name),
                                  argument.type.lanes == 1 ? Value(1.0) : Matrix::filled(1, argument.type.lanes, 1));
        }
        workspace_.changeStep(index, step);
    }
}

void KernelManager::fetchAssemblyOf(const Step& step)
{
    const KernelBuild* current = buildOf(step);
    if (!current || current->assembly || current->report.failure)
        return;
    worker_.post([this, report = current->report, sandbox = sandbox_] {
        std::string text;
        try {
            text = sandbox->codeOf(report, [this] { return isClosing_.load(); }).assembly;
        } catch (const Error& error) {
            text = fmt::format("The driver {}", error.what());
        }
        model::postTo(this, [this, source = report.source, text] {
            for (auto& [buildSettings, known] : builds_) {
                if (known && known->report.source == source)
                    known->assembly = text;
            }
            Q_EMIT changed();
        });
    });
}

void KernelManager::pollFiles()
{
    bool hasChanged = false;
    for (auto& [path, document] : documents_)
        hasChanged |= document.refresh();
    if (hasChanged) {
        builds_.clear();
        workspace_.notifyFilesChanged();
    }
}

void KernelManager::setText(const std::string& path, std::string text)
{
    documents_.at(path).setText(std::move(text));
    typingTimer_.start();
    Q_EMIT changed();
}

void KernelManager::autosaveDrafts()
{
    for (auto& [path, document] : documents_)
        document.autosave();
}

void KernelManager::revert(const std::string& path)
{
    documents_.at(path).discardDraft();
    workspace_.notifyFilesChanged();
}

bool KernelManager::save(const std::string& path)
{
    try {
        documents_.at(path).save();
    } catch (const Error& error) {
        Q_EMIT workspace_.errorOccurred(error.what());
        return false;
    }
    workspace_.notifyFilesChanged();
    return true;
}

bool KernelManager::saveDrafts()
{
    return std::ranges::all_of(pathsWithDrafts(), [this](const std::string& path) { return save(path); });
}

std::vector<std::string> KernelManager::pathsWithDrafts() const
{
    std::vector<std::string> paths;
    for (const auto& [path, document] : documents_) {
        if (document.hasDraft())
            paths.push_back(path);
    }
    return paths;
}

void KernelManager::allow(const std::string& path)
{
    trust_.allow(path);
    workspace_.notifyFilesChanged();
}

void KernelManager::checkMayRun(const Pipeline& pipeline) const
{
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        const Step& step = pipeline[index];
        if (!step.enabled || ops::kernelPathOf(step).empty())
            continue;
        const KernelDocument* document = documentOf(step);
        if (document && !document->hasText())
            throw Error(ErrorKind::File, "{}", document->problem()).inStep(index, step.operation->name);
        if (!document || needsApproval(step))
            throw Error(
                ErrorKind::Usage, "{}",
                tr("it came with a workspace or a pipeline, and you have not yet allowed it to run").toStdString())
                .inStep(index, step.operation->name);
    }
}

Pipeline KernelManager::runnable(Pipeline pipeline) const
{
    checkMayRun(pipeline);
    for (Step& step : pipeline) {
        const KernelDocument* document = documentOf(step);
        if (!step.enabled || !document)
            continue;
        step.settings.set(ops::kernelFile, KernelText{document->path(), document->text()});
        if (document->hasDraft())
            step.settings.set(ops::kernelIsTrusted, false);
    }
    return pipeline;
}

} // namespace ocellus::controllers
