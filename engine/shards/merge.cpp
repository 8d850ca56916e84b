#include "engine/shards/merge.h"

#include "engine/analysis/containment.h"
#include "engine/batch/measurement_setup.h"
#include "engine/batch/table_export_context.h"
#include "engine/document/shard_file.h"
#include "engine/ops/operation.h"

namespace ocellus::shards {
namespace {

class Stopped : public std::exception {};

bool areOfOneRun(const ShardInfo& a, const ShardInfo& b)
{
    return a.run == b.run && a.whole == b.whole && a.shard.count == b.shard.count;
}

/// Returns the parts in frame order.
std::vector<document::ShardFile> openAll(std::span<const std::string> paths, const std::stop_token& stop)
{
    std::map<int, document::ShardFile> byShard;
    for (const std::string& path : paths) {
        if (stop.stop_requested())
            throw Stopped();
        const document::ShardFile part(ops::catalogue(), path);
        if (!byShard.empty() && !areOfOneRun(part.label(), byShard.begin()->second.label()))
            throw Error(
                ErrorKind::File,
                R"("{}" and "{}" are parts of different runs: their inputs, frames, settings, number of shards )"
                "or version of Ocellus differ.",
                byShard.begin()->second.path(), path);
        if (const auto [other, isNew] = byShard.try_emplace(part.label().shard.index, part); !isNew)
            throw Error(ErrorKind::File, R"("{}" and "{}" are both shard {}.)", other->second.path(), path,
                        other->first);
    }
    if (byShard.empty())
        throw Error(ErrorKind::Usage, "There are no parts to merge.");

    const int count = byShard.begin()->second.label().shard.count;
    std::vector<document::ShardFile> parts;
    std::vector<int> missing;
    for (int index = 0; index < count; ++index) {
        if (byShard.contains(index))
            parts.push_back(std::move(byShard.at(index)));
        else
            missing.push_back(index);
    }
    if (!missing.empty())
        throw Error(ErrorKind::File, "Of {} shards, {} {} missing.", count, formatShardList(missing),
                    missing.size() == 1 ? "is" : "are");
    return parts;
}

batch::PlannedFiles planFor(const MergeRequest& request, std::span<const document::ShardFile> parts)
{
    std::map<int, std::string> sources;
    for (const document::ShardFile& part : parts)
        sources.insert(part.sources().begin(), part.sources().end());
    // A frame that was skipped is in no file, so any name will do for it.
    const auto sourceOf = [&](int index) {
        const auto after = sources.upper_bound(index);
        return sources.empty() ? "" : std::prev(after, after == sources.begin() ? 0 : 1)->second;
    };
    const document::ShardFile& first = parts.front();
    return batch::planOutputs(request.tables.tables(), first.pipeline(), first.label().whole, sourceOf,
                              {request.parts});
}

batch::TableExportContext tableContextOf(std::span<const document::ShardFile> parts, io::CsvStyle style)
{
    const document::ShardFile& first = parts.front();
    batch::TableExportContext tableContext{first.pipeline(), first.measurementSettings(), first.label().isCalibrated,
                                           first.label().isTimed, style};
    for (const document::ShardFile& part : parts) {
        std::ranges::copy_if(part.devices(), std::back_inserter(tableContext.devices), [&](const DeviceRecord& device) {
            return std::ranges::count(tableContext.devices, device) == 0;
        });
    }
    return tableContext;
}

MergeResult join(const MergeRequest& request, const std::stop_token& stop)
{
    const std::vector<document::ShardFile> parts = openAll(request.parts, stop);
    const batch::TableExportContext tableContext = tableContextOf(parts, request.csvStyle);
    std::vector<io::OutputSeries> tables = tableContext.open(planFor(request, parts));
    analysis::Measurer measurer = batch::measurerFor(tableContext.pipeline, tableContext.measurementSettings);
    const bool isTracked = ops::stepIndexOf("track", tableContext.pipeline).has_value();

    MergeResult merged;
    for (const document::ShardFile& part : parts) {
        part.forEachFrame([&](FrameResult& result) {
            if (stop.stop_requested())
                throw Stopped();

            const auto device = std::ranges::find(tableContext.devices, part.devices().at(result.device));
            result.device = static_cast<int>(device - tableContext.devices.begin());
            result.measurements.isTracked = isTracked;
            measurer.track(result);
            analysis::countInsideParticles(result.detections);
            for (io::OutputSeries& table : tables)
                table.write(result);
        });
        merged.frames += part.label().frames().size();
        merged.skipped += part.label().frames().size() - part.frameCount();
    }
    std::ranges::for_each(tables, &io::OutputSeries::close);
    std::ranges::for_each(tables, &io::OutputSeries::commit);
    return merged;
}

} // namespace

std::optional<MergeResult> merge(const MergeRequest& request, const std::stop_token& stop)
{
    try {
        return join(request, stop);
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

} // namespace ocellus::shards
