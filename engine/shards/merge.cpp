#include "engine/shards/merge.h"

#include "engine/document/part_file.h"
#include "engine/ops/operation.h"
#include "engine/run/measuring.h"
#include "engine/run/tables.h"

namespace ocellus {
namespace {

class Stopped : public std::exception {};

bool areOfOneRun(const PartLabel& a, const PartLabel& b)
{
    return a.run == b.run && a.whole == b.whole && a.shard.count == b.shard.count;
}

/// In the order of their frames.
std::vector<PartFile> openAll(std::span<const std::string> paths, const std::stop_token& stop)
{
    std::map<int, PartFile> byShard;
    for (const std::string& path : paths) {
        if (stop.stop_requested())
            throw Stopped();
        const PartFile part(catalogue(), path);
        if (!byShard.empty() && !areOfOneRun(part.label(), byShard.begin()->second.label()))
            throw Error(
                Fault::File,
                R"("{}" and "{}" are parts of different runs: their inputs, frames, settings, number of shards )"
                "or version of Ocellus differ.",
                byShard.begin()->second.path(), path);
        if (const auto [other, isNew] = byShard.try_emplace(part.label().shard.index, part); !isNew)
            throw Error(Fault::File, R"("{}" and "{}" are both shard {}.)", other->second.path(), path, other->first);
    }
    if (byShard.empty())
        throw Error(Fault::Usage, "There are no parts to merge.");

    const int count = byShard.begin()->second.label().shard.count;
    std::vector<PartFile> parts;
    std::vector<int> missing;
    for (int index = 0; index < count; ++index) {
        if (byShard.contains(index))
            parts.push_back(std::move(byShard.at(index)));
        else
            missing.push_back(index);
    }
    if (!missing.empty())
        throw Error(Fault::File, "Of {} shards, {} {} missing.", count, listShards(missing),
                    missing.size() == 1 ? "is" : "are");
    return parts;
}

PlannedFiles planFor(const Merge& request, std::span<const PartFile> parts)
{
    std::map<int, std::string> sources;
    for (const PartFile& part : parts)
        sources.insert(part.sources().begin(), part.sources().end());
    // A frame that was skipped is in no file, so any name will do for it.
    const auto sourceOf = [&](int index) {
        const auto after = sources.upper_bound(index);
        return sources.empty() ? "" : std::prev(after, after == sources.begin() ? 0 : 1)->second;
    };
    const PartFile& first = parts.front();
    return planOutputs(request.tables.tables(), first.pipeline(), first.label().whole, sourceOf, {request.parts});
}

Tabling tablingOf(std::span<const PartFile> parts, CsvStyle style)
{
    const PartFile& first = parts.front();
    Tabling tabling{first.pipeline(), first.protocol(), first.label().isCalibrated, first.label().isTimed, style};
    for (const PartFile& part : parts) {
        std::ranges::copy_if(part.devices(), std::back_inserter(tabling.devices), [&](const DeviceRecord& device) {
            return std::ranges::count(tabling.devices, device) == 0;
        });
    }
    return tabling;
}

/// Writers rely on a list being there when its detector is.
void checkHasItsLists(const FrameResult& result, const Pipeline& pipeline, const std::string& path)
{
    if (result.findings.circles.has_value() != placeOf("circles", pipeline).has_value())
        throw Error(Fault::File, R"(Cannot read "{}": frame {} is not of its pipeline)", path, result.frame.index);
}

Merged join(const Merge& request, const std::stop_token& stop)
{
    const std::vector<PartFile> parts = openAll(request.parts, stop);
    const Tabling tabling = tablingOf(parts, request.csvStyle);
    std::vector<OutputSeries> tables = tabling.open(planFor(request, parts));
    Measurer measurer = measurerFor(tabling.pipeline, tabling.protocol);
    const bool isTracked = tabling.layout().isTracked;

    Merged merged;
    for (const PartFile& part : parts) {
        part.forEachFrame([&](FrameResult& result) {
            if (stop.stop_requested())
                throw Stopped();
            checkHasItsLists(result, tabling.pipeline, part.path());
            const auto device = std::ranges::find(tabling.devices, part.devices().at(result.device));
            result.device = static_cast<int>(device - tabling.devices.begin());
            result.measures.isTracked = isTracked;
            measurer.track(result);
            for (OutputSeries& table : tables)
                table.write(result);
        });
        merged.frames += part.label().frames().size();
        merged.skipped += part.label().frames().size() - part.frameCount();
    }
    std::ranges::for_each(tables, &OutputSeries::close);
    std::ranges::for_each(tables, &OutputSeries::commit);
    return merged;
}

} // namespace

std::optional<Merged> merge(const Merge& request, const std::stop_token& stop)
{
    try {
        return join(request, stop);
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

} // namespace ocellus
