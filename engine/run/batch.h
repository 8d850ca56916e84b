#pragma once

#include "engine/core/appearance.h"
#include "engine/core/error.h"
#include "engine/core/pipeline.h"
#include "engine/io/inputs.h"
#include "engine/io/results_writer.h"
#include "engine/measure/measurement_settings.h"
#include "engine/run/multi_device_executor.h"

#include <functional>
#include <stop_token>

namespace ocellus {

/// File names, any of which may be empty. All but the trace may hold {name} and {index}.
struct Outputs {
    std::string pixels;
    std::string annotated;
    std::string results;
    std::string trace;
    std::string appearances;
    std::string overlay;
    std::string summary, tracks, rois, report;

    /// Those that are not empty, but for the trace.
    std::vector<std::string> framePaths() const;

    /// Only those that take no pixels to make; and only the others.
    Outputs tables() const;
    Outputs withoutTables() const;

    struct Table {
        const char* option; ///< Of the command line
        std::string Outputs::*path;
        const char* help;
    };

    static constexpr std::array<Table, 5> allTables{
        {{"--results", &Outputs::results, "The findings: .json or .csv"},
         {"--appearances", &Outputs::appearances, "When the object of a match step is in view: .csv"},
         {"--summary", &Outputs::summary, "Statistics of the sizes, a row for each source: .csv"},
         {"--tracks", &Outputs::tracks, "A row for each track: .csv"},
         {"--rois", &Outputs::rois, "The circles, for ImageJ's ROI Manager: .zip"}}};
};

/// Frames, a pipeline, and the files to make of them: what `ocellus-cli run` and the window's Export both do.
struct Batch {
    std::shared_ptr<Inputs> inputs;
    FrameRange frames;
    Pipeline pipeline;
    Outputs outputs;
    std::vector<std::string> otherInputs;  ///< More files that no output may replace
    Appearance appearance;                 ///< Of the annotated picture and the overlay
    std::vector<std::string> otherOutputs; ///< That the caller writes, and that may replace no input either
    MeasurementSettings measurementSettings;
    CsvStyle csvStyle = CsvStyle::Plain;
    std::optional<int> reportedFrame; ///< The one that a report shows; else the middle one

    /// With this, `frames` are those of one shard, and no tracks are made.
    std::optional<ShardInfo> part;
    std::string partPath; ///< Where its results go, to be merged. They take their name last.

    /// Whether it draws text, and so needs a QGuiApplication.
    bool needsFonts() const;
};

/// All are optional, and are called on a worker.
struct BatchObserver {
    std::function<void(const MemoryEstimate&)> onEstimate;
    std::function<void(const Progress&)> onProgress;
    std::function<void(const FrameResult&)> onFrame; ///< Once it is measured
    std::function<void(std::span<const Span>)> onSpans;
    std::function<void(const std::string&)> onWarning;
    std::function<void(const std::string& path, const std::string& log)> onBuildLog;

    /// With this, a frame that cannot be read is left out of the outputs, and the batch goes on.
    std::function<void(int index, const Error&)> onSkipped;
};

CsvLayout csvLayoutOf(const Batch& batch);

/// Throws for what is wrong with the batch before any frame is read, so that it can be said at once.
void checkBatch(const Batch& batch);

/// Waits for the whole batch. The outputs take their names together at the end; until then, and after an error or a
/// stop, older files are as they were. False means that it was stopped.
bool runBatch(const MultiDeviceExecutor& executor, const Batch& batch, const BatchObserver& observer = {},
              std::stop_token stop = {});

} // namespace ocellus
