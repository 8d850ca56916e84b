#include "engine/diagnostics/devices/first_run.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/opencl/device_support.h"
#include "ui/controllers/device_session.h"
#include "ui/model/qt_support.h"

// Finding, testing, opening and sharing devices.

namespace ocellus::controllers {

EngineBridge::DeviceSession::DeviceSession(const opencl::DeviceInfo& device, EngineBridge& bridge)
    : previews(bridge.releaseQueue_),
      executor(
          device,
          [&bridge](int done, int total) {
              model::postTo(&bridge, [&bridge, done, total] { Q_EMIT bridge.compiling(done, total); });
          },
          [&bridge, label = device.label](const Span& span) {
              model::postTo(&bridge, [&bridge, batch = std::make_shared<io::SpanBatch>(label, 0, std::vector{span})] {
                  Q_EMIT bridge.spansReceived(batch);
              });
          })
{
}

bool EngineBridge::deferUntilDevicesReady(std::function<void()> task)
{
    if (isDiscovering_) {
        connect(this, &EngineBridge::devicesChanged, this, std::move(task), Qt::SingleShotConnection);
        return true;
    }
    const std::set<std::size_t> families = devices::familiesOf(workspace_.pipeline());
    if (sessions_.empty() || std::ranges::includes(testedFamilies_, families))
        return false;
    connect(this, &EngineBridge::selfTestEnded, this, std::move(task),
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    if (!selfTest_)
        startSelfTest(families);
    return true;
}

void EngineBridge::startSelfTest(const std::set<std::size_t>& families)
{
    deviceQueue_.post([this, families, discovery = discovery_, spec = deviceSpec_,
                       stop = selfTest_.emplace().get_token()] {
        const auto end = [&](auto action) {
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
                pauseScans();
                volume_.stop();
                closeDevices();
                clearPreview();
                Q_EMIT devicesChanged();
                Q_EMIT noDevice(error);
            });
        }
    });
}

void EngineBridge::resetSelfTests()
{
    testedFamilies_.clear();
    if (selfTest_)
        selfTest_->request_stop();
    selfTest_.reset();
    Q_EMIT selfTestEnded();
}

void EngineBridge::applyDeviceChoice(const devices::DeviceChoice& choice)
{
    deviceWarnings_ = choice.warnings;
    useDevices(choice.devices);
    if (!choice.warnings.empty())
        Q_EMIT workspace_.errorOccurred(model::toQt(devices::asLines(choice.warnings)).trimmed());
}

void EngineBridge::findDevices(const std::string& spec)
{
    connect(this, &EngineBridge::devicesChanged, this, [this] { isDiscovering_ = false; });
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

void EngineBridge::selectDevices(const devices::DeviceDiscovery& discovery, const std::string& spec)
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

runtime::Executor& EngineBridge::executor() const
{
    return sessions_.front()->executor;
}

runtime::MultiDeviceExecutor EngineBridge::executorFor(const DeviceSessions& sessions)
{
    std::vector<runtime::Executor*> executors;
    for (const std::shared_ptr<DeviceSession>& session : sessions)
        executors.push_back(&session->executor);
    return runtime::MultiDeviceExecutor(executors);
}

const opencl::DeviceInfo* EngineBridge::currentDevice() const
{
    return sessions_.empty() ? nullptr : &executor().device();
}

std::vector<opencl::DeviceInfo> EngineBridge::devicesInUse() const
{
    return executorFor(sessions_).devices();
}

void EngineBridge::useDevice(int index)
{
    try {
        opencl::checkSupported(devices().at(index));
    } catch (const Error& error) {
        Q_EMIT devicesChanged(); // The picker goes back to the device in use.
        Q_EMIT workspace_.errorOccurred(error.what());
        return;
    }
    deviceSpec_ = std::to_string(index);
    resetSelfTests();
    useDevices({devices().at(index)});
}

void EngineBridge::useDevices(const std::vector<opencl::DeviceInfo>& devices)
{
    if (std::ranges::equal(devices, devicesInUse(), {}, &opencl::DeviceInfo::index, &opencl::DeviceInfo::index))
        Q_EMIT devicesChanged();
    else
        openDevices(devices);
}

void EngineBridge::useAllDevices()
{
    deviceQueue_.post([this, discovery = discovery_] { selectDevices(discovery, "all"); });
}

void EngineBridge::reopenDevice()
{
    resetSelfTests();
    if (!sessions_.empty())
        openDevices(devicesInUse());
}

void EngineBridge::closeDevices()
{
    deviceQueue_.post([retired = std::exchange(sessions_, {})]() mutable { retired.clear(); });
}

void EngineBridge::openDevices(const std::vector<opencl::DeviceInfo>& devices)
{
    closeDevices();
    for (const opencl::DeviceInfo& device : devices)
        sessions_.emplace_back(std::make_shared<DeviceSession>(device, *this))->executor.limitMemory(memoryLimit_);
    kernels_.useDevice(devices.front());
    Q_EMIT devicesChanged();
    invalidatePreview();
    if (exportCount_ == 0)
        resumeScans();
}

EngineBridge::SpanSink EngineBridge::spanSink(const DeviceSessions& sessions,
                                              std::function<std::optional<io::FrameAddress>(int)> locate)
{
    std::vector<std::string> labels;
    for (const std::shared_ptr<DeviceSession>& session : sessions)
        labels.push_back(session->executor.device().label);
    return [this, labels, job = ++lastJob_, locate = std::move(locate)](std::span<const Span> spans) {
        if (spans.empty())
            return;
        const io::SharedSpanBatch batch = std::make_shared<io::SpanBatch>(
            labels.at(spans.front().device), job, std::vector(spans.begin(), spans.end()), locate(spans.front().frame));
        model::postTo(this, [this, batch] { Q_EMIT spansReceived(batch); });
    };
}

void EngineBridge::enqueue(runtime::Job job, int sourceId)
{
    if (deferUntilDevicesReady([=, this] { enqueue(job, sourceId); }))
        return;
    const auto end = [onEnd = job.onEnd](const runtime::JobEnd& how) {
        if (onEnd)
            onEnd(how);
    };
    try {
        if (sessions_.empty())
            throw Error(ErrorKind::Device, "{}", tr("Choose a device first.").toStdString());
        job.pipeline = kernels_.runnable(job.pipeline);
    } catch (const Error& error) {
        end({.error = error});
        return;
    }
    job.onSpans = spanSink(sessions_, frameLocatorFor(sourceId));
    if (sessions_.size() == 1) {
        executor().enqueue(std::move(job));
        return;
    }
    multiDeviceQueue_.post([this, sessions = sessions_, job = std::move(job), end] {
        const auto warn = [this](const std::string& text) {
            model::postTo(this, [this, text] { Q_EMIT workspace_.infoMessage(model::toQt(text)); });
        };
        try {
            end({.cancelled = !executorFor(sessions).run(job, warn)});
        } catch (...) {
            end({.error = currentError()});
        }
    });
}

std::size_t EngineBridge::heldBytes() const
{
    return sessions_.empty() ? 0 : executor().heldBytes();
}

void EngineBridge::limitMemory(std::optional<std::size_t> bytes)
{
    if (std::exchange(memoryLimit_, bytes) == bytes)
        return;
    for (const std::shared_ptr<DeviceSession>& session : sessions_)
        session->executor.limitMemory(bytes);
    Q_EMIT memoryLimitChanged();
    invalidatePreview();
}

std::size_t EngineBridge::memoryCap() const
{
    return sessions_.empty() ? 0 : executor().memoryCap();
}

} // namespace ocellus::controllers
