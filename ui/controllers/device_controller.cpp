#include "ui/controllers/device_controller.h"

#include "engine/diagnostics/devices/first_run.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/opencl/device_support.h"
#include "engine/runtime/executor.h"
#include "ui/model/qt_support.h"
#include "ui/model/workspace.h"

namespace ocellus::controllers {

DeviceController::DeviceController(model::Workspace& workspace, KernelManager& kernels, const std::string& spec)
    : workspace_(workspace), kernels_(kernels)
{
    // PoCL sets this variable at startup, on a worker thread. Adding it there could reallocate the environment while
    // the UI thread reads it, so add it first.
    qputenv("HWLOC_PLUGINS_PATH", "/dev/null");
    findDevices(spec);
}

void DeviceController::shutDown()
{
    if (selfTest_)
        selfTest_->request_stop();
    executors_.clear();
    deviceQueue_.waitForAll();
    multiDeviceQueue_.waitForAll();
}

bool DeviceController::deferUntilReady(std::function<void()> task)
{
    if (isDiscovering_) {
        connect(this, &DeviceController::devicesChanged, this, std::move(task), Qt::SingleShotConnection);
        return true;
    }
    const std::set<std::size_t> families = devices::familiesOf(workspace_.pipeline());
    if (executors_.empty() || std::ranges::includes(testedFamilies_, families))
        return false;
    connect(this, &DeviceController::selfTestEnded, this, std::move(task),
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    if (!selfTest_)
        startSelfTest(families);
    return true;
}

void DeviceController::startSelfTest(const std::set<std::size_t>& families)
{
    deviceQueue_.post([this, families, discovery = discovery_, spec = deviceSpec_,
                       stop = selfTest_.emplace().get_token()] {
        const auto end = [&](const auto& action) {
            model::postTo(this, [this, stop, action] {
                if (stop.stop_requested())
                    return;
                selfTest_.reset();
                action();
                Q_EMIT selfTestEnded();
            });
        };
        // Compiling takes nearly all of the test's time.
        const auto onProgress = [this](int done, int total) {
            model::postTo(this, [this, done, total] { Q_EMIT compiling(done, total); });
        };
        try {
            end([this, families, choice = devices::chooseTestedDevices(discovery, spec, families, stop, onProgress)] {
                const bool staysOnDevices = std::ranges::equal(choice->devices, devicesInUse(), {},
                                                               &opencl::DeviceInfo::index, &opencl::DeviceInfo::index);
                if (!staysOnDevices)
                    testedFamilies_.clear();
                testedFamilies_.insert(families.begin(), families.end());
                if (!staysOnDevices || choice->warnings != deviceWarnings_)
                    applyDeviceChoice(*choice);
            });
        } catch (...) {
            end([this, error = currentError()] {
                closeDevices();
                Q_EMIT devicesChanged();
                Q_EMIT noDevice(error);
            });
        }
    });
}

void DeviceController::resetSelfTests()
{
    testedFamilies_.clear();
    if (selfTest_)
        selfTest_->request_stop();
    selfTest_.reset();
    Q_EMIT selfTestEnded();
}

void DeviceController::applyDeviceChoice(const devices::DeviceChoice& choice)
{
    deviceWarnings_ = choice.warnings;
    useDevices(choice.devices);
    if (!choice.warnings.empty())
        Q_EMIT workspace_.errorOccurred(model::toQt(devices::asLines(choice.warnings)).trimmed());
}

void DeviceController::findDevices(const std::string& spec)
{
    connect(this, &DeviceController::devicesChanged, this, [this] { isDiscovering_ = false; });
    deviceQueue_.post([this, spec] {
        devices::DeviceDiscovery discovery;
        try {
            discovery = devices::discoverDevices();
        } catch (...) {
            discovery.advice = {currentError().what()};
        }
        model::postTo(this, [this, discovery] { discovery_ = discovery; });
        selectDevices(discovery, spec);
    });
}

void DeviceController::selectDevices(const devices::DeviceDiscovery& discovery, const std::string& spec)
{
    try {
        model::postTo(this, [this, spec, choice = devices::chooseWorkingDevices(discovery, spec)] {
            deviceSpec_ = spec;
            resetSelfTests();
            applyDeviceChoice(choice);
        });
    } catch (...) {
        model::postTo(this, [this, error = currentError()] {
            Q_EMIT devicesChanged();
            Q_EMIT noDevice(error);
        });
    }
}

runtime::MultiDeviceExecutor DeviceController::combined(const Executors& executors)
{
    std::vector<runtime::Executor*> all;
    for (const std::shared_ptr<runtime::Executor>& executor : executors)
        all.push_back(executor.get());
    return runtime::MultiDeviceExecutor(all);
}

const opencl::DeviceInfo* DeviceController::currentDevice() const
{
    return executors_.empty() ? nullptr : &executors_.front()->device();
}

std::vector<opencl::DeviceInfo> DeviceController::devicesInUse() const
{
    return combined(executors_).devices();
}

void DeviceController::useDevice(int index)
{
    try {
        opencl::checkSupported(all().at(index));
    } catch (const Error& error) {
        Q_EMIT devicesChanged(); // The picker goes back to the device in use.
        Q_EMIT workspace_.errorOccurred(error.what());
        return;
    }
    deviceSpec_ = std::to_string(index);
    resetSelfTests();
    useDevices({all().at(index)});
}

void DeviceController::useDevices(const std::vector<opencl::DeviceInfo>& devices)
{
    if (std::ranges::equal(devices, devicesInUse(), {}, &opencl::DeviceInfo::index, &opencl::DeviceInfo::index))
        Q_EMIT devicesChanged();
    else
        openDevices(devices);
}

void DeviceController::useAllDevices()
{
    deviceQueue_.post([this, discovery = discovery_] { selectDevices(discovery, "all"); });
}

void DeviceController::reopenDevice()
{
    resetSelfTests();
    if (!executors_.empty())
        openDevices(devicesInUse());
}

void DeviceController::closeDevices()
{
    deviceQueue_.post([retired = std::exchange(executors_, {})]() mutable { retired.clear(); });
}

void DeviceController::openDevices(const std::vector<opencl::DeviceInfo>& devices)
{
    closeDevices();
    const auto onCompiling = [this](int done, int total) {
        model::postTo(this, [this, done, total] { Q_EMIT compiling(done, total); });
    };
    for (const opencl::DeviceInfo& device : devices) {
        const auto onCompiled = [this, label = device.label](const Span& span) {
            model::postTo(this, [this, batch = std::make_shared<io::SpanBatch>(label, 0, std::vector{span})] {
                Q_EMIT spansReceived(batch);
            });
        };
        executors_.emplace_back(std::make_shared<runtime::Executor>(device, onCompiling, onCompiled))
            ->limitMemory(memoryLimit_);
    }
    kernels_.useDevice(devices.front());
    Q_EMIT devicesChanged();
    Q_EMIT opened();
}

DeviceController::SpanSink DeviceController::spanSink(const Executors& executors,
                                                      std::function<std::optional<io::FrameAddress>(int)> locate)
{
    std::vector<std::string> labels;
    for (const std::shared_ptr<runtime::Executor>& executor : executors)
        labels.push_back(executor->device().label);
    return [this, labels, job = ++lastJob_, locate = std::move(locate)](std::span<const Span> spans) {
        if (spans.empty())
            return;
        const io::SharedSpanBatch batch = std::make_shared<io::SpanBatch>(
            labels.at(spans.front().device), job, std::vector(spans.begin(), spans.end()), locate(spans.front().frame));
        model::postTo(this, [this, batch] { Q_EMIT spansReceived(batch); });
    };
}

DeviceController::SpanSink DeviceController::spanSinkFor(int sourceId)
{
    return spanSink(executors_, [sourceId](int frame) { return io::FrameAddress{sourceId, frame}; });
}

void DeviceController::enqueue(runtime::Job job, int sourceId)
{
    if (deferUntilReady([=, this] { enqueue(job, sourceId); }))
        return;
    const auto end = [onEnd = job.onEnd](const runtime::JobEnd& how) {
        if (onEnd)
            onEnd(how);
    };
    try {
        if (executors_.empty())
            throw Error(ErrorKind::Device, "{}", tr("Choose a device first.").toStdString());
        job.pipeline = kernels_.runnable(job.pipeline);
    } catch (const Error& error) {
        end({.error = error});
        return;
    }
    job.onSpans = spanSinkFor(sourceId);
    if (executors_.size() == 1) {
        executors_.front()->enqueue(std::move(job));
        return;
    }
    multiDeviceQueue_.post([this, executors = executors_, job = std::move(job), end] {
        const auto warn = [this](const std::string& text) {
            model::postTo(this, [this, text] { Q_EMIT workspace_.infoMessage(model::toQt(text)); });
        };
        try {
            end({.cancelled = !combined(executors).run(job, warn)});
        } catch (...) {
            end({.error = currentError()});
        }
    });
}

std::size_t DeviceController::heldBytes() const
{
    return executors_.empty() ? 0 : executors_.front()->heldBytes();
}

void DeviceController::limitMemory(std::optional<std::size_t> bytes)
{
    if (std::exchange(memoryLimit_, bytes) == bytes)
        return;
    for (const std::shared_ptr<runtime::Executor>& executor : executors_)
        executor->limitMemory(bytes);
    Q_EMIT memoryLimitChanged();
}

std::size_t DeviceController::memoryCap() const
{
    return executors_.empty() ? 0 : executors_.front()->memoryCap();
}

} // namespace ocellus::controllers
