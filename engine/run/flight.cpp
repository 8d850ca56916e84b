#include "engine/run/flight.h"

#include <algorithm>
#include <utility>

namespace ocellus {

Flight::Flight(Device& device, Plan plan, Progress progress, Options options)
    : device_(device), plan_(std::move(plan)), progress_(std::move(progress)), options_(options),
      downloads_(plan_.entries.size())
{
    auto& checkpoints = progress_.checkpoints;
    const auto firstChanged =
        std::ranges::mismatch(checkpoints, plan_.entries, {}, &Progress::Checkpoint::stage, &Plan::Entry::stage).in1;
    checkpoints.erase(firstChanged, checkpoints.end());
    entry_ = checkpoints.size();
    picture_ = checkpoints.empty() ? progress_.input : checkpoints.back().output;
}

Flight::~Flight()
{
    if (!landed_)
        device_.drain();
}

template <typename Enqueue>
Event Flight::timed(Span span, Enqueue command)
{
    span.frame = progress_.frame.index;
    span.start = Clock::now();
    Event event = command();
    if (options_.timed)
        commands_.emplace_back(span, event);
    return event;
}

void Flight::enqueue()
{
    if (!picture_ && !plan_.entries.empty()) {
        const std::span<const std::byte> pixels = progress_.frame.image.bytes();
        picture_ = progress_.input = device_.uploadBuffer(pixels.size());
        upload_ = timed({.lane = Lane::Upload, .name = "upload", .bytes = pixels.size()},
                        [&] { return device_.upload(pixels, picture_); });
    }

    // A launch is at most one slice, so stopping at half keeps the wait near one, however the work is divided.
    const double enoughWork = device_.tuning().workPerSlice() / 2;
    double work = 0;
    bool sliceEnded = false;
    while (entry_ < plan_.entries.size() && !sliceEnded) {
        const Plan::Entry& entry = plan_.entries[entry_];
        const std::vector<Launch>& launches = entry.stage->recording.launches;
        if (launch_ == 0)
            beginStage();
        const Launch& launch = launches[launch_];
        const bool isLast = entry_ + 1 == plan_.entries.size() && launch_ + 1 == launches.size();
        work += launch.work;
        sliceEnded = work >= enoughWork && !isLast;
        const auto tracked = options_.timed || sliceEnded || isLast ? Device::Tracked::Yes : Device::Tracked::No;
        last_ = timed({.lane = Lane::Compute, .name = launch.kernel, .step = entry.step}, [&] {
            return device_.launch(entry.stage->kernels[launch_].get(), launch, buffers_, std::exchange(upload_, {}),
                                  tracked);
        });
        if (++launch_ == launches.size())
            endStage();
    }
    if (!sliceEnded)
        enqueueDownloads();
    device_.flush();
}

void Flight::beginStage()
{
    const Stage& stage = *plan_.entries[entry_].stage;
    buffers_ = stage.constants;
    buffers_[indexOf(Recording::inputId)] = picture_;
    for (std::size_t id = 0; id < buffers_.size(); ++id) {
        if (!buffers_[id])
            buffers_[id] = device_.scratchBuffer(stage.recording.buffers[id].bytes);
    }
}

void Flight::endStage()
{
    const std::shared_ptr<const Stage>& stage = plan_.entries[entry_].stage;
    const Recording& recording = stage->recording;
    const auto wantBack = [&](BufferId id) {
        const std::size_t bytes = recording.buffers[indexOf(id)].bytes;
        downloads_[entry_].push_back({buffers_[indexOf(id)], device_.pinnedMemory(bytes), bytes});
    };
    if (!recording.capacities.empty())
        wantBack(recording.counters);
    for (const Report& report : recording.reports)
        wantBack(report.items);

    picture_ = buffers_[indexOf(recording.output.id)];
    progress_.checkpoints.push_back({stage, options_.keepsStages ? picture_ : nullptr});
    buffers_.clear();
    ++entry_;
    launch_ = 0;
}

void Flight::enqueueDownloads()
{
    const Event computed = last_;
    const auto download = [&](std::string_view name, const DeviceBuffer& from, std::span<std::byte> to) {
        last_ = timed({.lane = Lane::Download, .name = name, .bytes = to.size()},
                      [&] { return device_.download(from, to, computed); });
    };
    for (const Downloads& lists : downloads_) {
        for (const Download& list : lists)
            download("findings", list.from, {list.to.get(), list.bytes});
    }
    if (plan_.download && progress_.downloaded != picture_) {
        progress_.downloaded = picture_;
        progress_.picture = Image(plan_.download->shape, plan_.download->type,
                                  [this](std::size_t bytes) { return device_.pinnedMemory(bytes); });
        download("pixels", picture_, progress_.picture.bytes());
    }
    fullyEnqueued_ = true;
}

bool Flight::collect(std::size_t entry, Planner& planner)
{
    const Downloads& lists = downloads_[entry];
    if (lists.empty())
        return true;
    const Stage& stage = *plan_.entries[entry].stage;
    const std::vector<std::uint32_t>& capacities = stage.recording.capacities;
    const std::span counts(reinterpret_cast<const std::uint32_t*>(lists.front().to.get()), capacities.size());
    if (!std::ranges::equal(counts, capacities, std::less_equal{})) {
        planner.makeRoom(stage, counts);
        return false;
    }
    for (std::size_t i = 0; i < stage.recording.reports.size(); ++i) {
        const Report& report = stage.recording.reports[i];
        report.collect({lists[i + 1].to.get(), counts[report.list.counter] * report.itemBytes},
                       progress_.checkpoints[entry].findings);
    }
    return true;
}

Flight::Landing Flight::land(Planner& planner)
{
    landed_ = true;
    const Clock::time_point seenComplete = Clock::now();
    FrameResult result{.frame = progress_.frame, .picture = plan_.download ? progress_.picture : progress_.frame.image};
    std::size_t sound = 0;
    for (; sound < plan_.entries.size() && collect(sound, planner); ++sound)
        result.findings.append(progress_.checkpoints[sound].findings);
    result.latency = Clock::now() - start_;

    progress_.checkpoints.resize(options_.keepsStages ? sound : 0);
    if (!options_.keepsStages)
        progress_.downloaded = nullptr;

    std::vector<TimedCommand> commands;
    commands.reserve(commands_.size());
    for (const auto& [span, event] : commands_)
        commands.push_back({span, event.times()});
    return {std::move(progress_), sound == plan_.entries.size() ? std::optional(std::move(result)) : std::nullopt,
            onHostClock(commands, seenComplete)};
}

} // namespace ocellus
