#include "engine/batch/report_method.h"

#include "engine/analysis/regions.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/batch/measurement_setup.h"
#include "engine/batch/short_paths.h"
#include "engine/document/command.h"
#include "engine/io/output_series.h"
#include "engine/ops/operation.h"
#include "engine/runtime/setting_file_cache.h"

#include <fmt/ranges.h>

namespace ocellus::batch {
namespace {

using Section = ReportMethod::Section;

Section measuringOf(const Batch& batch)
{
    const analysis::MeasurementSettings& measurementSettings = batch.measurementSettings;
    Section section{"Measuring"};
    const auto add = [&](std::string name, std::string text) {
        section.entries.push_back({std::move(name), std::move(text)});
    };
    if (measurementSettings.pixelSize)
        add("Pixel size", fmt::format("{} {}, as given", measurementSettings.pixelSize->value,
                                      symbolOf(measurementSettings.pixelSize->unit)));
    else
        add("Pixel size", batch.inputs->isCalibrated() || !measurementSettings.calibrations.empty()
                              ? "From each file, or its ruler"
                              : "Not known");
    for (const Calibration& calibration : measurementSettings.calibrations)
        add("Ruler",
            fmt::format("{:.6g} µm a pixel, in {}", calibration.micrometres, fileNameOf(calibration.source.path)));
    if (const std::optional<double> rate =
            measurementSettings.frameRate ? measurementSettings.frameRate : batch.inputs->statedRate())
        add("Frame rate",
            fmt::format("{:.6g} a second, {}", *rate,
                        measurementSettings.frameRate ? "as given"
                                                      : (batch.isLive() ? "by the camera" : "from the file")));
    for (const Region& region : measurementSettings.regions)
        add(region.isExcluded ? "Left out" : "Region",
            replaced(replaced(analysis::formatRegion(region), ",", ", "), ":", " ") + " (px)");
    for (const analysis::ColumnFilter& filter : measurementSettings.filters)
        add("Filter", filter.text());
    for (const Segment& line : measurementSettings.countingLines)
        add("Counting line", replaced(analysis::formatCountingLine(line), ",", ", ") + " (px)");
    if (!findsObjects(batch.pipeline))
        return section;

    add("Objects on edges", measurementSettings.excludesOnEdges ? "Excluded" : "Included if their centre is inside");
    if (measurementSettings.scoreLimit > 0)
        add("Score limit", fmt::format("{}", measurementSettings.scoreLimit));
    add("Counting", ops::stepIndexOf("track", batch.pipeline)
                        ? "Each track counts once, with the mean of its sizes. An automatic min-frames leaves out "
                          "single-frame detections when longer tracks exist."
                        : "Each object counts once in every frame that it is found in.");
    add("Statistics",
        "SD is that of a sample. D10, D50 and D90 are percentiles by number. The Sauter mean is Σd³ / Σd².");
    return section;
}

std::string reportedText(const Value& value, const ShortPaths& paths)
{
    return document::isFilePath(value) ? paths.of(formatValue(value)) : formatValue(value);
}

Section stepsOf(const Pipeline& pipeline, const ShortPaths& paths)
{
    Section section{"Steps"};
    for (const Step& step : pipeline) {
        if (!step.enabled)
            continue;
        std::string text;
        for (const Setting& setting : step.allSettings()) {
            const Value& value = step.settings.valueOf(setting);
            const bool isGiven = !std::holds_alternative<std::monostate>(value);
            // A detector's `show` setting does not affect its results.
            if (setting.name == "show" || (setting.name == "channel" && !isGiven) ||
                !setting.isRelevant(step.settings) || (!isGiven && setting.kind != Setting::Kind::Auto))
                continue;
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", setting.name,
                                isGiven ? reportedText(value, paths) : "automatic");
            if (std::holds_alternative<double>(value) && !setting.unit.empty())
                text += fmt::format(" {}", setting.unit);
        }
        section.entries.push_back({std::string(step.operation->label), text.empty() ? "No settings" : text});
    }
    return section;
}

/// The indices within `frames` that the correction applies to. A file may be an input more than once.
std::vector<int> framesCorrectedBy(const analysis::Correction& correction, std::span<const io::PlannedFile> files,
                                   FrameRange frames)
{
    std::vector<int> indices;
    for (const io::PlannedFile& file : files) {
        const int index = file.frames.begin + std::min(correction.page, file.frames.size());
        if (index >= frames.begin && index < std::min(file.frames.end, frames.end) && correction.isFor(file.path))
            indices.push_back(index);
    }
    return indices;
}

/// The input files that were opened with this plane selection, each with its frame range.
std::vector<io::PlannedFile> filesWithPlanes(const io::Inputs& inputs, const PlaneSelection& planes)
{
    std::vector<io::PlannedFile> files;
    for (std::size_t i = 0; i < inputs.given().size(); ++i) {
        const FrameRange range = inputs.given()[i].planes == planes ? inputs.ranges()[i] : FrameRange();
        for (int index = range.begin; index < range.end; ++index) {
            if (index == range.begin || files.back().path != inputs.sourceOf(index).path)
                files.push_back({inputs.sourceOf(index).path, {index, index}});
            ++files.back().frames.end;
        }
    }
    return files;
}

std::string describeOutline(const Ellipse& outline)
{
    const std::string size = outline.a == outline.b ? fmt::format("radius {:.1f} px", outline.a)
                                                    : fmt::format("semi-axes {:.1f} and {:.1f} px at {:.0f}°",
                                                                  outline.a, outline.b, outline.angle);
    return fmt::format("({:.1f}, {:.1f}), {}", outline.x, outline.y, size);
}

std::string describeCorrection(const analysis::Correction& correction)
{
    const auto& [file, page, found, drawn, shape, particles] = correction;
    if (found && drawn)
        return "Changed " + describeOutline(*found) + " to " + describeOutline(*drawn);
    if (found || drawn)
        return found ? "Deleted " + describeOutline(*found) : "Added " + describeOutline(*drawn);
    constexpr std::array verbs{"Deleted the particle at", "Merged the particles at", "Split along the line through"};
    std::vector<std::string> points(particles.points.size());
    std::ranges::transform(particles.points, points.begin(),
                           [](Point point) { return fmt::format("({:.1f}, {:.1f})", point.x, point.y); });
    return fmt::format("{} {}", verbs.at(static_cast<std::size_t>(particles.kind)), fmt::join(points, " and "));
}

Section correctionsOf(const Batch& batch, FrameRange frames)
{

    const bool hasSeveralFiles = batch.inputs->files().size() > 1;
    Section section{"Corrections by hand"};
    std::optional<PlaneSelection> planes;
    std::vector<io::PlannedFile> files;
    for (const analysis::Correction& correction : batch.measurementSettings.corrections) {
        const Input& file = correction.file;
        if (std::exchange(planes, file.planes) != file.planes)
            files = filesWithPlanes(*batch.inputs, file.planes);
        std::string text = describeCorrection(correction);
        if (correction.page == analysis::Correction::wholeVolume) {
            if (correction.isFor(batch.inputs->sourceOf(frames.begin).sequence))
                section.entries.push_back({fmt::format("Slice {}", correction.particles.slice), text});
            continue;
        }
        if (hasSeveralFiles)
            text += ", in " + fileNameOf(file.path);
        for (const int index : framesCorrectedBy(correction, files, frames))
            section.entries.push_back({fmt::format("Frame {}", index), text});
    }
    return section;
}

ShortPaths shortPathsOf(const Batch& batch)
{
    std::vector<std::string> paths = runtime::filesNamedBy(batch.pipeline);
    for (const Input& input : batch.inputs->given())
        paths.push_back(input.path);
    for (const analysis::GroupMember& member : batch.measurementSettings.groups)
        paths.push_back(member.path);
    return ShortPaths(paths);
}

} // namespace

ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const opencl::DeviceInfo> devices)
{
    if (ops::outputKindOf(batch.pipeline) == ops::OutputKind::SingleImage)
        frames = batch.frames; // All frames contributed to the projection.
    Section run{"Run", {{"Program", fmt::format("Ocellus {}", version())}}};
    for (const opencl::DeviceInfo& device : devices)
        run.entries.push_back(
            {"Device", fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver)});
    if (!batch.isLive())
        run.entries.push_back(
            {"Frames", fmt::format("{} to {}, of {}", frames.begin, frames.end - 1, batch.inputs->frameCount())});
    if (!batch.cameraText.empty())
        run.entries.push_back({"Camera", batch.cameraText});

    const ShortPaths paths = shortPathsOf(batch);
    ReportMethod method{{run, measuringOf(batch), stepsOf(batch.pipeline, paths)},
                        document::commandWithoutOutputs(batch.inputs->given(), batch.pipeline,
                                                        batch.measurementSettings,
                                                        [&](const std::string& path) { return paths.of(path); })};
    if (frames.size() < batch.inputs->frameCount() && frames.end != FrameSource::unknownCount)
        method.command += fmt::format(" --frames {}:{}", frames.begin, frames.end);
    method.command += " --report report.pdf";
    if (const Section corrections = correctionsOf(batch, frames); !corrections.entries.empty()) {
        method.sections.push_back(corrections);
        method.remark =
            "That line leaves out the corrections. To have them too, run the saved workspace with --workspace.";
    }
    if (!document::commandHasCalibrations(batch.inputs->given(), batch.measurementSettings))
        method.remark = "That line leaves out the rulers. To have them too, run the saved workspace with --workspace.";
    if (std::ranges::adjacent_find(batch.inputs->given(), std::not_equal_to(), &Input::planes) !=
        batch.inputs->given().end())
        method.remark = "That line cannot give each source its own planes. Run the saved workspace with --workspace.";
    std::erase_if(method.sections, [](const Section& section) { return section.entries.empty(); });
    return method;
}

void AutomaticRanges::add(std::span<const AutomaticValue> values)
{
    for (const auto& [setting, value, step, option] : values) {
        if (!option.empty()) {
            options_[{step, setting}].insert(option);
            continue;
        }
        Range& range = ranges_.try_emplace({step, setting}, Range{value, value}).first->second;
        range = {std::fmin(range.min, value), std::fmax(range.max, value)};
    }
}

Section AutomaticRanges::sectionFor(const Pipeline& pipeline) const
{
    Section section{"Values chosen automatically"};
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        std::vector<std::string> parts;
        for (const Setting& setting : pipeline[index].operation->settings) {
            if (const auto chosen = options_.find({index, setting.name}); chosen != options_.end())
                parts.push_back(fmt::format("{} {}", setting.name, fmt::join(chosen->second, " or ")));
            const auto found = ranges_.find({index, setting.name});
            if (found == ranges_.end())
                continue;
            const std::string min = fmt::format("{:.5g}", found->second.min);
            const std::string max = fmt::format("{:.5g}", found->second.max);
            parts.emplace_back(
                trimmed(fmt::format("{} {}{} {}", setting.name, min, min == max ? "" : " to " + max, setting.unit)));
        }
        if (!parts.empty())
            section.entries.push_back(
                {std::string(pipeline[index].operation->label), fmt::format("{}", fmt::join(parts, ", "))});
    }
    return section;
}

} // namespace ocellus::batch
