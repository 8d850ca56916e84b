#include "engine/cl/device_support.h"
#include "engine/devices/families.h"
#include "engine/devices/first_run.h"
#include "ui/workspace/connection.h"
#include "ui/workspace/qt_support.h"

// Finding, testing, opening and sharing devices.

namespace ocellus {

EngineBridge::Connection::Connection(const DeviceInfo& device, EngineBridge& bridge)
    : previews(bridge.janitor_),
      executor(
          device,
          [&bridge](int done, int total) {
              postTo(&bridge, [&bridge, done, total] { Q_EMIT bridge.compiling(done, total); });
          },
          [&bridge, label = device.label](const Span& span) {
              postTo(&bridge, [&bridge, batch = std::make_shared<SpanBatch>(label, 0, std::vector{span})] {
                  Q_EMIT bridge.spansArrived(batch);
              });
          })
{
}

bool EngineBridge::postpones(std::function<void()> task)
{
    if (isLookingForDevices_) {
        connect(this, &EngineBridge::devicesChanged, this, std::move(task), Qt::SingleShotConnection);
        return true;
    }
    const std::set<std::size_t> families = familiesOf(workspace_.pipeline());
    if (connections_.empty() || std::ranges::includes(testedFamilies_, families))
        return false;
    connect(this, &EngineBridge::selfTestEnded, this, std::move(task),
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    if (!selfTest_)
        startSelfTest(families);
    return true;
}

void EngineBridge::startSelfTest(const std::set<std::size_t>& families)
{
    housekeeper_.post([this, families, census = census_, spec = deviceSpec_, stop = selfTest_.emplace().get_token()] {
        const auto end = [&](auto action) {
            postTo(this, [this, stop, action] {
                if (stop.stop_requested())
                    return;
                selfTest_.reset();
                action();
                Q_EMIT selfTestEnded();
            });
        };
        // Compiling takes nearly all of the test's time.
        const auto onProgress = [this](int done, int total) {
            postTo(this, [this, done, total] { Q_EMIT compiling(done, total); });
        };
        try {
            end([this, families, choice = chooseTestedDevices(census, spec, families, stop, onProgress)] {
                const bool staysOnDevices =
                    std::ranges::equal(choice->devices, devicesInUse(), {}, &DeviceInfo::index, &DeviceInfo::index);
                if (!staysOnDevices)
                    testedFamilies_.clear();
                testedFamilies_.insert(families.begin(), families.end());
                if (!staysOnDevices || choice->warnings != deviceWarnings_)
                    useChoice(*choice);
            });
        } catch (...) {
            end([this, error = currentError()] {
                pauseScans();
                volume_.stop();
                closeDevices();
                dropPreview();
                Q_EMIT devicesChanged();
                Q_EMIT noDevice(error);
            });
        }
    });
}

void EngineBridge::forgetSelfTests()
{
    testedFamilies_.clear();
    if (selfTest_)
        selfTest_->request_stop();
    selfTest_.reset();
    Q_EMIT selfTestEnded();
}

void EngineBridge::useChoice(const DeviceChoice& choice)
{
    deviceWarnings_ = choice.warnings;
    useDevices(choice.devices);
    if (!choice.warnings.empty())
        Q_EMIT workspace_.problemArose(toQt(asLines(choice.warnings)).trimmed());
}

void EngineBridge::findDevices(const std::string& spec)
{
    connect(this, &EngineBridge::devicesChanged, this, [this] { isLookingForDevices_ = false; });
    housekeeper_.post([this, spec] {
        Census census;
        try {
            census = takeCensus();
        } catch (...) {
            census.advice = {currentError().what()};
        }
        postTo(this, [this, census] { census_ = census; });
        choose(census, spec);
    });
}

void EngineBridge::choose(const Census& census, const std::string& spec)
{
    try {
        postTo(this, [this, spec, choice = chooseSoundDevices(census, spec)] {
            deviceSpec_ = spec;
            forgetSelfTests();
            useChoice(choice);
        });
    } catch (...) {
        postTo(this, [this, error = currentError()] {
            Q_EMIT devicesChanged();
            Q_EMIT noDevice(error);
        });
    }
}

Executor& EngineBridge::executor() const
{
    return connections_.front()->executor;
}

Fleet EngineBridge::fleetOf(const Connections& connections)
{
    std::vector<Executor*> executors;
    for (const std::shared_ptr<Connection>& connection : connections)
        executors.push_back(&connection->executor);
    return Fleet(executors);
}

const DeviceInfo* EngineBridge::currentDevice() const
{
    return connections_.empty() ? nullptr : &executor().device();
}

std::vector<DeviceInfo> EngineBridge::devicesInUse() const
{
    return fleetOf(connections_).devices();
}

void EngineBridge::useDevice(int index)
{
    try {
        checkSupported(devices().at(index));
    } catch (const Error& error) {
        Q_EMIT devicesChanged(); // The picker goes back to the device in use.
        Q_EMIT workspace_.problemArose(error.what());
        return;
    }
    deviceSpec_ = std::to_string(index);
    forgetSelfTests();
    useDevices({devices().at(index)});
}

void EngineBridge::useDevices(const std::vector<DeviceInfo>& devices)
{
    if (std::ranges::equal(devices, devicesInUse(), {}, &DeviceInfo::index, &DeviceInfo::index))
        Q_EMIT devicesChanged();
    else
        openDevices(devices);
}

void EngineBridge::useAllDevices()
{
    housekeeper_.post([this, census = census_] { choose(census, "all"); });
}

void EngineBridge::reopenDevice()
{
    forgetSelfTests();
    if (!connections_.empty())
        openDevices(devicesInUse());
}

void EngineBridge::closeDevices()
{
    housekeeper_.post([retired = std::exchange(connections_, {})]() mutable { retired.clear(); });
}

void EngineBridge::openDevices(const std::vector<DeviceInfo>& devices)
{
    closeDevices();
    for (const DeviceInfo& device : devices)
        connections_.emplace_back(std::make_shared<Connection>(device, *this))->executor.limitMemory(memoryLimit_);
    kernels_.useDevice(devices.front());
    Q_EMIT devicesChanged();
    outdatePreview();
    if (exports_ == 0)
        resumeScans();
}

EngineBridge::SpanSink EngineBridge::spanSink(const Connections& connections,
                                              std::function<std::optional<FrameAddress>(int)> locate)
{
    std::vector<std::string> labels;
    for (const std::shared_ptr<Connection>& connection : connections)
        labels.push_back(connection->executor.device().label);
    return [this, labels, job = ++lastJob_, locate = std::move(locate)](std::span<const Span> spans) {
        if (spans.empty())
            return;
        const SharedBatch batch = std::make_shared<SpanBatch>(
            labels.at(spans.front().device), job, std::vector(spans.begin(), spans.end()), locate(spans.front().frame));
        postTo(this, [this, batch] { Q_EMIT spansArrived(batch); });
    };
}

void EngineBridge::enqueue(Job job, int sourceId)
{
    if (postpones([=, this] { enqueue(job, sourceId); }))
        return;
    const auto end = [onEnd = job.onEnd](const JobEnd& how) {
        if (onEnd)
            onEnd(how);
    };
    try {
        if (connections_.empty())
            throw Error(Fault::Device, "{}", tr("Choose a device first.").toStdString());
        job.pipeline = kernels_.runnable(job.pipeline);
    } catch (const Error& error) {
        end({.error = error});
        return;
    }
    job.onSpans = spanSink(connections_, framesOf(sourceId));
    if (connections_.size() == 1) {
        executor().enqueue(std::move(job));
        return;
    }
    sharer_.post([this, connections = connections_, job = std::move(job), end] {
        const auto warn = [this](const std::string& text) {
            postTo(this, [this, text] { Q_EMIT workspace_.advised(toQt(text)); });
        };
        try {
            end({.cancelled = !fleetOf(connections).run(job, warn)});
        } catch (...) {
            end({.error = currentError()});
        }
    });
}

std::size_t EngineBridge::heldBytes() const
{
    return connections_.empty() ? 0 : executor().heldBytes();
}

void EngineBridge::limitMemory(std::optional<std::size_t> bytes)
{
    if (std::exchange(memoryLimit_, bytes) == bytes)
        return;
    for (const std::shared_ptr<Connection>& connection : connections_)
        connection->executor.limitMemory(bytes);
    Q_EMIT memoryLimitChanged();
    outdatePreview();
}

std::size_t EngineBridge::memoryCap() const
{
    return connections_.empty() ? 0 : executor().memoryCap();
}

} // namespace ocellus
