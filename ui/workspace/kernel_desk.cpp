#include "ui/workspace/kernel_desk.h"

#include "engine/ops/user/kernel.h"
#include "engine/run/setting_files.h"

#include "ui/workspace/qt_support.h"

namespace ocellus {

using namespace std::chrono_literals;

KernelDesk::KernelDesk(Workspace& workspace) : workspace_(workspace)
{
    typing_.setSingleShot(true);
    typing_.setInterval(350ms);
    watching_.setInterval(400ms);
    connect(&typing_, &QTimer::timeout, this, &KernelDesk::keepDraftsAside);
    connect(&typing_, &QTimer::timeout, &workspace, &Workspace::noteFilesChanged);
    connect(&watching_, &QTimer::timeout, this, &KernelDesk::lookForChanges);
    connect(&workspace, &Workspace::pipelineChanged, this, &KernelDesk::synchronise);
    connect(&workspace, &Workspace::stepsComeFromFile, this, [this] { trust_.doubtAll(); });
    connect(&workspace, &Workspace::kernelChosen, this, [this](const std::string& path) { trust_.allow(path); });
}

KernelDesk::~KernelDesk()
{
    isClosing_ = true;
}

void KernelDesk::useDevice(const DeviceInfo& device)
{
    sandbox_ = std::make_shared<Sandbox>(device);
    builds_.clear();
    synchronise();
}

const KernelSheet* KernelDesk::sheetOf(const Step& step) const
{
    const auto found = sheets_.find(kernelPathOf(step));
    return found == sheets_.end() ? nullptr : &found->second;
}

Settings KernelDesk::recipeOf(const Step& step) const
{
    Settings recipe;
    for (const Setting& setting : step.allSettings()) {
        if (setting.name == kernelName.name || setting.name.starts_with(Setting::definePrefix))
            recipe.set(setting, step.settings.valueOf(setting));
    }
    if (const KernelSheet* sheet = sheetOf(step))
        recipe.set(kernelFile, KernelText{sheet->path(), sheet->text()});
    return recipe;
}

const KernelBuild* KernelDesk::buildOf(const Step& step) const
{
    const auto found = std::ranges::find(builds_, recipeOf(step), [](const auto& entry) { return entry.first; });
    return found != builds_.end() && found->second ? &*found->second : nullptr;
}

const KernelReport* KernelDesk::interfaceOf(const Step& step) const
{
    const KernelBuild* present = buildOf(step);
    if (present && !present->report.failure)
        return &present->report;
    const auto found = interfaces_.find(kernelPathOf(step));
    return found == interfaces_.end() ? nullptr : &found->second;
}

void KernelDesk::synchronise()
{
    for (const Step& step : workspace_.pipeline()) {
        if (const std::string path = kernelPathOf(step); !path.empty())
            sheets_.try_emplace(path, path, draftKeeper_).first->second.watchToo(filesNamedBy({step}));
    }
    trust_.review(workspace_.pipeline());

    std::vector<Settings> wanted;
    for (const Step& step : workspace_.pipeline()) {
        const KernelSheet* sheet = sheetOf(step);
        if (sheet && sheet->hasText() && !isHeldBack(step))
            wanted.push_back(recipeOf(step));
    }
    std::erase_if(builds_, [&](const auto& entry) { return std::ranges::count(wanted, entry.first) == 0; });
    for (const Settings& recipe : wanted)
        build(recipe);
    if (sheets_.empty())
        return;
    if (!watching_.isActive())
        watching_.start();
    Q_EMIT changed();
}

void KernelDesk::build(const Settings& recipe)
{
    if (!sandbox_ || isBuilding() ||
        std::ranges::count(builds_, recipe, [](const auto& entry) { return entry.first; }) > 0)
        return;
    builds_.emplace_back(recipe, std::nullopt);
    isWorkerBuilding_ = true;
    worker_.post([this, recipe, sandbox = sandbox_] {
        postTo(this, [this, recipe, report = sandbox->build(recipe, [this] { return isClosing_.load(); })] {
            noteBuild(recipe, report);
        });
    });
}

void KernelDesk::noteBuild(const Settings& recipe, KernelReport report)
{
    isWorkerBuilding_ = false;
    KernelSheet& sheet = sheets_.at(formatValue(recipe.valueOf(kernelFile)));
    sheet.watchToo(report.files);
    const auto entry = std::ranges::find(builds_, recipe, [](const auto& any) { return any.first; });
    if (entry != builds_.end()) {
        entry->second = {report};
        // A build that only follows an undo or a redo must make no edit, which would wipe the rest of the history.
        const auto known = interfaces_.find(sheet.path());
        const bool isReplay =
            workspace_.history().canRedo() && known != interfaces_.end() && known->second.source == report.source;
        if (!report.failure && !isReplay)
            fitSettingsTo(interfaces_[sheet.path()] = std::move(report), recipe);
    }
    workspace_.noteFilesChanged();
}

void KernelDesk::fitSettingsTo(const KernelReport& report, const Settings& recipe)
{
    for (int place = 0; place < std::ssize(workspace_.pipeline()); ++place) {
        const Step before = workspace_.pipeline()[place];
        if (!isKernelStep(before) || recipeOf(before) != recipe)
            continue;
        Step step = before;
        for (const Setting& setting : before.allSettings()) {
            if (setting.kind == Setting::Kind::Numbers &&
                std::ranges::count(report.arguments, setting.name, &KernelArgument::name) == 0) {
                shelved_[{report.path, std::string(setting.name)}] = before.settings.valueOf(setting);
                step.settings.set(setting, {});
            }
        }
        for (const KernelArgument& argument : report.arguments) {
            if (!argument.isSetting() || step.settings.has(argument.name))
                continue;
            if (auto kept = shelved_.extract({report.path, argument.name}))
                step.settings.set(Setting::ofKernel(argument.name), kept.mapped());
            else if (argument.role == ArgumentRole::Scalar && !argument.hint)
                step.settings.set(Setting::ofKernel(argument.name),
                                  argument.type.lanes == 1 ? Value(1.0) : Matrix::filled(1, argument.type.lanes, 1));
        }
        workspace_.changeStep(place, step);
    }
}

void KernelDesk::fetchAssemblyOf(const Step& step)
{
    const KernelBuild* present = buildOf(step);
    if (!present || present->assembly || present->report.failure)
        return;
    worker_.post([this, report = present->report, sandbox = sandbox_] {
        std::string text;
        try {
            text = sandbox->codeOf(report, [this] { return isClosing_.load(); }).assembly;
        } catch (const Error& error) {
            text = fmt::format("The driver {}", error.what());
        }
        postTo(this, [this, source = report.source, text] {
            for (auto& [recipe, known] : builds_) {
                if (known && known->report.source == source)
                    known->assembly = text;
            }
            Q_EMIT changed();
        });
    });
}

void KernelDesk::lookForChanges()
{
    bool hasChanged = false;
    for (auto& [path, sheet] : sheets_)
        hasChanged |= sheet.refresh();
    if (hasChanged) {
        builds_.clear();
        workspace_.noteFilesChanged();
    }
}

void KernelDesk::type(const std::string& path, std::string text)
{
    sheets_.at(path).type(std::move(text));
    typing_.start();
    Q_EMIT changed();
}

void KernelDesk::keepDraftsAside()
{
    for (auto& [path, sheet] : sheets_)
        sheet.keepDraftAside();
}

void KernelDesk::revert(const std::string& path)
{
    sheets_.at(path).dropDraft();
    workspace_.noteFilesChanged();
}

bool KernelDesk::save(const std::string& path)
{
    try {
        sheets_.at(path).save();
    } catch (const Error& error) {
        Q_EMIT workspace_.problemArose(error.what());
        return false;
    }
    workspace_.noteFilesChanged();
    return true;
}

bool KernelDesk::saveDrafts()
{
    return std::ranges::all_of(pathsWithDrafts(), [this](const std::string& path) { return save(path); });
}

std::vector<std::string> KernelDesk::pathsWithDrafts() const
{
    std::vector<std::string> paths;
    for (const auto& [path, sheet] : sheets_) {
        if (sheet.hasDraft())
            paths.push_back(path);
    }
    return paths;
}

void KernelDesk::allow(const std::string& path)
{
    trust_.allow(path);
    workspace_.noteFilesChanged();
}

void KernelDesk::checkMayRun(const Pipeline& pipeline) const
{
    for (int place = 0; place < std::ssize(pipeline); ++place) {
        const Step& step = pipeline[place];
        if (!step.enabled || kernelPathOf(step).empty())
            continue;
        const KernelSheet* sheet = sheetOf(step);
        if (sheet && !sheet->hasText())
            throw Error(Fault::File, "{}", sheet->problem()).inStep(place, step.operation->name);
        if (!sheet || isHeldBack(step))
            throw Error(Fault::Usage, "{}",
                        tr("it came with a workspace or a pipeline, and you have not yet let it run").toStdString())
                .inStep(place, step.operation->name);
    }
}

Pipeline KernelDesk::runnable(Pipeline pipeline) const
{
    checkMayRun(pipeline);
    for (Step& step : pipeline) {
        const KernelSheet* sheet = sheetOf(step);
        if (!step.enabled || !sheet)
            continue;
        step.settings.set(kernelFile, KernelText{sheet->path(), sheet->text()});
        if (sheet->hasDraft())
            step.settings.set(kernelIsTrusted, false);
    }
    return pipeline;
}

} // namespace ocellus
