#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/base/error.h"
#include "engine/batch/renderer.h"
#include "engine/data/appearance.h"
#include "engine/io/inputs.h"
#include "engine/io/tables/results_writer.h"
#include "engine/pipeline/pipeline.h"
#include "engine/runtime/multi_device_executor.h"

#include <functional>
#include <stop_token>

namespace ocellus::batch {

/// The output paths of a batch; an empty path means no output. All except `trace` may contain {name} and {index}.
struct Outputs {
    std::string pixels;
    std::string annotated;
    std::string results;
    std::string trace;
    std::string appearances;
    std::string overlay;
    std::string summary, tracks, rois, report;
    std::string labels, trajectories, msd, crossings, regionStatistics;

    /// The non-empty paths, except `trace`.
    std::vector<std::string> framePaths() const;

    /// Copies with only the tabular outputs, which need no pixels, and with only the other outputs.
    Outputs tables() const;
    Outputs withoutTables() const;

    bool drawsFrames() const { return !annotated.empty() || !overlay.empty() || !report.empty(); }

    /// Describes one tabular output.
    struct Table {
        const char* option; ///< Its command-line flag
        std::string Outputs::*path;
        const char* help;
    };

    static constexpr std::array<Table, 9> allTables{
        {{"--results", &Outputs::results, "The detections: .json or .csv"},
         {"--appearances", &Outputs::appearances, "When the object of a match step is in view: .csv"},
         {"--summary", &Outputs::summary, "Statistics of the sizes, a row for each source: .csv"},
         {"--tracks", &Outputs::tracks, "A row for each track: .csv"},
         {"--rois", &Outputs::rois, "The outlines, for ImageJ's ROI Manager: .zip"},
         {"--labels", &Outputs::labels, "The particles' numbers, as an image: .npy or .tif"},
         {"--trajectories", &Outputs::trajectories, "A row for each position of each track: .csv"},
         {"--msd", &Outputs::msd, "The tracks' mean squared displacement at each lag: .csv"},
         {"--crossings", &Outputs::crossings, "A row for each track that crosses a counting line: .csv"}}};

    /// Every path that may hold a name pattern.
    static constexpr std::array allFramePaths{
        &Outputs::pixels,       &Outputs::annotated, &Outputs::results,   &Outputs::appearances,     &Outputs::overlay,
        &Outputs::summary,      &Outputs::tracks,    &Outputs::rois,      &Outputs::report,          &Outputs::labels,
        &Outputs::trajectories, &Outputs::msd,       &Outputs::crossings, &Outputs::regionStatistics};
};

/// A batch job, as run by `ocellus-cli run` and the window's Export: input frames, a pipeline and output files.
struct Batch {
    std::shared_ptr<io::Inputs> inputs;
    FrameRange frames;
    Pipeline pipeline;
    Outputs outputs;
    std::vector<std::string> otherInputs;  ///< More files that no output may overwrite
    Appearance appearance;                 ///< Of the annotated image and the overlay
    std::vector<std::string> otherOutputs; ///< Written by the caller; these may not overwrite an input either
    analysis::MeasurementSettings measurementSettings;
    io::CsvStyle csvStyle = io::CsvStyle::Plain;
    std::optional<int> reportedFrame; ///< The frame shown in a report; by default the middle one

    /// If set, `frames` are those of one shard, and tracking is skipped.
    std::optional<ShardInfo> part;
    std::string partPath; ///< The shard's result file, for merging later. It is committed last.

    Renderer renderer; ///< Needed for `annotated`, `overlay` and `report`

    std::string cameraText; ///< For a report: the camera and its settings

    /// Whether its input is a camera. See LiveBatch.
    bool isLive() const { return inputs->frameCount() == FrameSource::unknownCount; }

    /// Whether it draws text, and so needs a QGuiApplication.
    bool needsFonts() const;
};

/// Progress callbacks of a batch. All are optional, and are called on a worker thread.
struct BatchObserver {
    std::function<void(const plan::MemoryEstimate&)> onEstimate;
    std::function<void(const runtime::Progress&)> onProgress;
    std::function<void(const FrameResult&)> onFrame; ///< Called after the frame is measured
    std::function<void(std::span<const Span>)> onSpans;
    std::function<void(const std::string&)> onWarning;
    std::function<void(const std::string& path, const std::string& log)> onBuildLog;

    /// If set, an unreadable frame is left out of the outputs and the batch continues.
    std::function<void(int index, const Error&)> onSkipped;

    /// A frame could not be measured or written, so the batch will fail. A source that waits for results must stop.
    std::function<void()> onFailure;

    bool wantsPixels = false; ///< `onFrame` gets the filtered image, whether or not an output needs it
};

io::CsvLayout csvLayoutOf(const Batch& batch);

/// Validates the batch without reading any frame, so that errors are reported at once.
void checkBatch(const Batch& batch);

/// Runs the batch and blocks until it ends. All outputs are renamed into place at the end, so existing files are
/// untouched until then, and after an error or a stop. Returns false if stopped.
bool runBatch(const runtime::MultiDeviceExecutor& executor, const Batch& batch, const BatchObserver& observer = {},
              const std::stop_token& stop = {});

} // namespace ocellus::batch
