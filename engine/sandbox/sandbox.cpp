#include "engine/sandbox/sandbox.h"

#include "engine/base/text.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/services.h"

namespace ocellus::sandbox {
namespace {

constexpr std::chrono::seconds buildTimeout(120);

KernelText textOf(const Settings& settings)
{
    const Value value = settings.valueOf(ops::kernelFile);
    if (const auto* text = std::get_if<KernelText>(&value))
        return *text;
    const auto* file = std::get_if<FileName>(&value);
    if (!file)
        throw Error(ErrorKind::Usage, "it needs a file of OpenCL C");
    return {file->path, readKernelText(file->path)};
}

Error buildFailure(const KernelBuildReport& report)
{
    constexpr int maxShown = 10;
    std::string text;
    int shown = 0;
    for (const BuildDiagnostic& diagnostic : report.diagnostics) {
        if (diagnostic.severity == BuildDiagnostic::Severity::Error && shown++ < maxShown)
            text +=
                fmt::format("\n{}line {}, column {}: {}", diagnostic.file == report.path ? "" : diagnostic.file + ", ",
                            diagnostic.line, diagnostic.column, diagnostic.text);
    }
    return {ErrorKind::Usage, "it does not build:{}", text.empty() ? "\n" + report.log : text};
}

std::string scalarFor(const KernelArgument& argument, const Value& value)
{
    const NumberType& type = argument.type;
    const std::vector<double> numbers = numbersIn(value);
    // Do not broadcast a single number to a vector: "10,20" has already been parsed as one number.
    if (std::ssize(numbers) != type.lanes)
        throw Error(ErrorKind::Usage, "its type is {}, so it takes {}", type.name,
                    type.lanes == 1 ? "one number" : fmt::format("{} numbers with spaces between them", type.lanes));
    std::string bytes(type.bytes * type.storedLanes(), '\0');
    for (int lane = 0; lane < type.lanes; ++lane)
        type.store(numbers[lane], reinterpret_cast<std::byte*>(&bytes[lane * type.bytes]));
    return bytes;
}

void checkForUnknownSettings(const KernelBuildReport& report, const Settings& settings)
{
    std::vector<std::string_view> known;
    for (const KernelArgument& argument : report.arguments) {
        if (argument.isSetting())
            known.push_back(argument.name);
    }
    known.insert(known.end(), {ops::kernelFile.name, ops::kernelName.name, ops::kernelGroup.name,
                               ops::kernelIsTrusted.name, ops::kernelTimeLimit.name});
    for (const auto& [name, value] : settings.given()) {
        if (!name.starts_with(Setting::definePrefix))
            findByName(known, "setting", name, std::identity());
    }
}

std::optional<Size> groupFor(const opencl::KernelLimits& limits, const Settings& settings)
{
    const auto [across, down, deep] = limits.requiredGroup;
    const Size required{static_cast<int>(across), static_cast<int>(down)};
    if (!settings[ops::kernelGroup] && deep == 0)
        return std::nullopt;
    const Size group = settings[ops::kernelGroup] ? ops::parseGroup(*settings[ops::kernelGroup]) : required;
    if (deep > 1 || (deep == 1 && group != required))
        throw Error(ErrorKind::Usage, "it requires groups of {}x{}x{}, so it cannot run in {}x{}x1", across, down, deep,
                    group.width, group.height);
    if (Shape{group.width, group.height}.pixels() > limits.maxGroupSize)
        throw Error(ErrorKind::Usage, "local={}x{} is too large: on this device its groups may have {} work-items",
                    group.width, group.height, limits.maxGroupSize);
    return group;
}

Error inFile(const Error& error, const std::string& path)
{
    return error.withContext(fmt::format("\"{}\"", path));
}

} // namespace

Sandbox::WorkerState& Sandbox::workerState()
{
    if (!worker_.isRunning())
        workerState_ = {};
    return workerState_;
}

opencl::BuiltProgram Sandbox::compile(const std::string& source, const IsCancelled& isCancelled)
{
    workerState().sources.insert(digestOf(source));
    try {
        return buildInWorker(worker_, {buildTimeout, isCancelled}, device_.index, source);
    } catch (const platform::WorkerError& failure) {
        throw Error(ErrorKind::Device, "the OpenCL compiler {}", failure.what());
    }
}

KernelBuildReport Sandbox::build(const Settings& settings, const IsCancelled& isCancelled)
{
    KernelBuildReport report;
    try {
        const KernelText main = textOf(settings);
        const KernelSource source(main, settings);
        report = {main.path, source.text(), source.files(), source.macros(), source.proposedSweeps()};
        if (source.text() != lastSource_) {
            lastBuilt_ = compile(source.text(), isCancelled);
            lastSource_ = source.text();
        }
        report.log = readableLog(lastBuilt_.log, source);
        report.diagnostics = parseDiagnostics(lastBuilt_.log, source);
        if (!lastBuilt_.isBuilt)
            throw buildFailure(report);
        const opencl::DeclaredKernel& kernel = chooseKernel(lastBuilt_.kernels, settings[ops::kernelName]);
        report.name = kernel.name;
        report.limits = kernel.limits;
        report.arguments = argumentsOf(kernel, source);
    } catch (...) {
        report.failure = report.path.empty() ? currentError() : inFile(currentError(), report.path);
    }
    return report;
}

KernelCode Sandbox::codeOf(const KernelBuildReport& report, const IsCancelled& isCancelled)
{
    workerState();
    return readCodeInWorker(worker_, {buildTimeout, isCancelled}, device_.index, report.source);
}

BoundKernel Sandbox::bind(const KernelBuildReport& report, const Settings& settings, KernelArrayCache& arrays) const
{
    const auto bindingOf = [&](const KernelArgument& argument) -> Binding {
        if (!argument.isSetting())
            return {argument.name, argument.role};
        const bool isArray = argument.role == ArgumentRole::Array;
        if (!settings.has(argument.name) && (isArray || !argument.hint))
            throw Error(ErrorKind::Usage, "it needs a value, as in {}={}", argument.name, isArray ? "FILE.npy" : "1");
        const Value value = settings.has(argument.name)
                                ? settings.given().at(argument.name)
                                : Matrix::filled(1, argument.type.lanes, argument.hint->defaultValue);
        if (!isArray)
            return {argument.name, argument.role, scalarFor(argument, value)};
        Binding binding = arrays.fill(argument, value);
        if (argument.isInConstantMemory && binding.array.bytes().size() > device_.constantMemory)
            throw Error(ErrorKind::Usage, "it has {}, and this device's constant memory holds {}. Make it global.",
                        formatBytes(binding.array.bytes().size()), formatBytes(device_.constantMemory));
        return binding;
    };

    if (report.failure)
        throw Error(*report.failure);
    std::string subject = fmt::format("\"{}\"", report.path);
    try {
        checkForUnknownSettings(report, settings);
        BoundKernel kernel{report.path, report.source, report.name, groupFor(report.limits, settings)};
        for (const KernelArgument& argument : report.arguments) {
            subject = fmt::format(R"("{}": argument "{}")", report.path, argument.name);
            kernel.bindings.push_back(bindingOf(argument));
        }
        return kernel;
    } catch (const Error& error) {
        throw error.withContext(subject);
    }
}

KernelRunResult Sandbox::run(const BoundKernel& kernel, KernelRun run, const platform::WaitOptions& waitOptions)
{
    try {
        // Compile separately, so that compile time does not count against the kernel's time limit.
        if (!workerState().sources.contains(digestOf(kernel.source)))
            compile(kernel.source, waitOptions.isCancelled);
    } catch (const Error& error) {
        throw inFile(error, kernel.path);
    }
    if (!run.image.empty())
        image_ = run.image;
    else if (!workerState_.hasImage)
        run.image = image_;
    workerState_.hasImage = true;
    BoundKernel toSend = kernel;
    std::set<std::uint64_t> cachedArrays = std::exchange(workerState_.arrays, {});
    for (Binding& binding : toSend.bindings) {
        workerState_.arrays.insert(binding.arrayId);
        if (!cachedArrays.insert(binding.arrayId).second)
            binding.array = {};
    }

    try {
        return runInWorker(worker_, waitOptions, device_.index, toSend, run);
    } catch (const platform::WorkerError& failure) {
        throw Error(ErrorKind::Usage, "\"{}\" {}. Look for an index out of range or a loop that never ends.",
                    kernel.path, failure.what());
    } catch (const Error& error) {
        worker_.stop(); // Its memory may be corrupted.
        if (error.kind() != ErrorKind::Device)
            throw inFile(error, kernel.path);
        throw Error(ErrorKind::Device, "\"{}\" did not run; on a GPU that is often an index out of range. {}",
                    kernel.path, error.what());
    }
}

} // namespace ocellus::sandbox
