#include "engine/sandbox/sandbox.h"

#include "engine/core/text.h"
#include "engine/ops/user/kernel.h"

namespace ocellus {
namespace {

constexpr std::chrono::seconds longestBuild(120);

KernelText textOf(const Settings& settings)
{
    const Value value = settings.valueOf(kernelFile);
    if (const auto* text = std::get_if<KernelText>(&value))
        return *text;
    const auto* file = std::get_if<FileName>(&value);
    if (!file)
        throw Error(Fault::Usage, "it needs a file of OpenCL C");
    return {file->path, readKernelText(file->path)};
}

Error buildFailure(const KernelReport& report)
{
    constexpr int mostShown = 10;
    std::string text;
    int shown = 0;
    for (const BuildNote& note : report.notes) {
        if (note.severity == BuildNote::Severity::Error && shown++ < mostShown)
            text += fmt::format("\n{}line {}, column {}: {}", note.file == report.path ? "" : note.file + ", ",
                                note.line, note.column, note.text);
    }
    return {Fault::Usage, "it does not build:{}", text.empty() ? "\n" + report.log : text};
}

std::string scalarFor(const KernelArgument& argument, const Value& value)
{
    const NumberType& type = argument.type;
    const std::vector<double> numbers = numbersIn(value);
    // One is not spread over a vector, since "10,20" has been read as one by now.
    if (std::ssize(numbers) != type.lanes)
        throw Error(Fault::Usage, "its type is {}, so it takes {}", type.name,
                    type.lanes == 1 ? "one number" : fmt::format("{} numbers with spaces between them", type.lanes));
    std::string bytes(type.bytes * type.storedLanes(), '\0');
    for (int lane = 0; lane < type.lanes; ++lane)
        type.store(numbers[lane], reinterpret_cast<std::byte*>(&bytes[lane * type.bytes]));
    return bytes;
}

void checkForStrays(const KernelReport& report, const Settings& settings)
{
    std::vector<std::string_view> known;
    for (const KernelArgument& argument : report.arguments) {
        if (argument.isSetting())
            known.push_back(argument.name);
    }
    known.insert(known.end(),
                 {kernelFile.name, kernelName.name, kernelGroup.name, kernelIsTrusted.name, kernelTimeLimit.name});
    for (const auto& [name, value] : settings.given()) {
        if (!name.starts_with(Setting::definePrefix))
            findNamed(known, "setting", name, std::identity());
    }
}

std::optional<Size> groupFor(const KernelLimits& limits, const Settings& settings)
{
    const auto [across, down, deep] = limits.requiredGroup;
    const Size required{static_cast<int>(across), static_cast<int>(down)};
    if (!settings[kernelGroup] && deep == 0)
        return std::nullopt;
    const Size group = settings[kernelGroup] ? parseGroup(*settings[kernelGroup]) : required;
    if (deep > 1 || (deep == 1 && group != required))
        throw Error(Fault::Usage, "it requires groups of {}x{}x{}, so it cannot run in {}x{}x1", across, down, deep,
                    group.width, group.height);
    if (Shape{group.width, group.height}.pixels() > limits.largestGroup)
        throw Error(Fault::Usage, "local={}x{} is too large: on this device its groups may have {} work-items",
                    group.width, group.height, limits.largestGroup);
    return group;
}

Error inFile(const Error& error, const std::string& path)
{
    return error.within(fmt::format("\"{}\"", path));
}

} // namespace

Sandbox::Stock& Sandbox::stock()
{
    if (!child_.isRunning())
        stock_ = {};
    return stock_;
}

BuiltProgram Sandbox::compile(const std::string& source, const Abandoned& isAbandoned)
{
    stock().sources.insert(digestOf(source));
    try {
        return child_.ask(Message::of(Service::BuildKernel, device_.index, source), {longestBuild, isAbandoned})
            .take<BuiltProgram>();
    } catch (const ChildLost& lost) {
        throw Error(Fault::Device, "the OpenCL compiler {}", lost.what());
    }
}

KernelReport Sandbox::build(const Settings& settings, const Abandoned& isAbandoned)
{
    KernelReport report;
    try {
        const KernelText main = textOf(settings);
        const KernelSource source(main, settings);
        report = {main.path, source.text(), source.files(), source.macros(), source.proposedSweeps()};
        if (source.text() != lastSource_) {
            lastBuilt_ = compile(source.text(), isAbandoned);
            lastSource_ = source.text();
        }
        report.log = readableLog(lastBuilt_.log, source);
        report.notes = notesIn(lastBuilt_.log, source);
        if (!lastBuilt_.isBuilt)
            throw buildFailure(report);
        const DeclaredKernel& kernel = chooseKernel(lastBuilt_.kernels, settings[kernelName]);
        report.name = kernel.name;
        report.limits = kernel.limits;
        report.arguments = argumentsOf(kernel, source);
    } catch (...) {
        report.failure = report.path.empty() ? currentError() : inFile(currentError(), report.path);
    }
    return report;
}

KernelCode Sandbox::codeOf(const KernelReport& report, const Abandoned& isAbandoned)
{
    stock();
    return child_.ask(Message::of(Service::ReadKernelCode, device_.index, report.source), {longestBuild, isAbandoned})
        .take<KernelCode>();
}

BoundKernel Sandbox::bind(const KernelReport& report, const Settings& settings, KernelArrays& arrays) const
{
    const auto bindingOf = [&](const KernelArgument& argument) -> Binding {
        if (!argument.isSetting())
            return {argument.name, argument.role};
        const bool isArray = argument.role == ArgumentRole::Array;
        if (!settings.has(argument.name) && (isArray || !argument.hint))
            throw Error(Fault::Usage, "it needs a value, as in {}={}", argument.name, isArray ? "FILE.npy" : "1");
        const Value value = settings.has(argument.name)
                                ? settings.given().at(argument.name)
                                : Matrix::filled(1, argument.type.lanes, argument.hint->fallback);
        if (!isArray)
            return {argument.name, argument.role, scalarFor(argument, value)};
        Binding binding = arrays.fill(argument, value);
        if (argument.isInConstantMemory && binding.array.bytes().size() > device_.constantMemory)
            throw Error(Fault::Usage, "it has {}, and this device's constant memory holds {}. Make it global.",
                        describeBytes(binding.array.bytes().size()), describeBytes(device_.constantMemory));
        return binding;
    };

    if (report.failure)
        throw Error(*report.failure);
    std::string subject = fmt::format("\"{}\"", report.path);
    try {
        checkForStrays(report, settings);
        BoundKernel kernel{report.path, report.source, report.name, groupFor(report.limits, settings)};
        for (const KernelArgument& argument : report.arguments) {
            subject = fmt::format(R"("{}": argument "{}")", report.path, argument.name);
            kernel.bindings.push_back(bindingOf(argument));
        }
        return kernel;
    } catch (const Error& error) {
        throw error.within(subject);
    }
}

KernelOutcome Sandbox::run(const BoundKernel& kernel, KernelRun run, const Patience& patience)
{
    try {
        // Apart from the run, so that the compiler's time does not count against the kernel's limit.
        if (!stock().sources.contains(digestOf(kernel.source)))
            compile(kernel.source, patience.isAbandoned);
    } catch (const Error& error) {
        throw inFile(error, kernel.path);
    }
    if (!run.picture.empty())
        picture_ = run.picture;
    else if (!stock_.hasPicture)
        run.picture = picture_;
    stock_.hasPicture = true;
    BoundKernel news = kernel;
    std::set<std::uint64_t> had = std::exchange(stock_.arrays, {});
    for (Binding& binding : news.bindings) {
        stock_.arrays.insert(binding.arrayId);
        if (!had.insert(binding.arrayId).second)
            binding.array = {};
    }

    try {
        return child_.ask(Message::of(Service::RunKernel, device_.index, news, run), patience).take<KernelOutcome>();
    } catch (const ChildLost& lost) {
        throw Error(Fault::Usage, "\"{}\" {}. Look for an index out of range or a loop that never ends.", kernel.path,
                    lost.what());
    } catch (const Error& error) {
        child_.stop(); // Its memory may have been written over.
        if (error.fault() != Fault::Device)
            throw inFile(error, kernel.path);
        throw Error(Fault::Device, "\"{}\" did not run; on a GPU that is often an index out of range. {}", kernel.path,
                    error.what());
    }
}

} // namespace ocellus
