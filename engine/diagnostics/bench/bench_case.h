#pragma once

#include "engine/diagnostics/bench/opencv_baseline.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::platform {
class TemporaryFolder;
}

namespace ocellus::bench {

/// The files that a whole run reads and writes.
struct WholeRun {
    enum class From { Video, Pngs, Npy };
    enum class To { Csv, AnnotatedVideo, Pngs };

    From from = From::Video;
    To to = To::Csv;
    int frames = 600; ///< A CPU device gets a tenth
};

/// One benchmark: a step, its input, and the OpenCV equivalent.
struct BenchCase {
    enum class Input { OnDevice, Volume, PinnedStack, TiffStack, Tiles, Files };

    std::string name;
    Step step;
    std::function<Image()> image; ///< Creates the input, or its first frame
    OpenCvBaseline baseline;
    double multiplyAddsPerSample = 0; ///< 0 unless the algorithm has a fixed count
    bool isLocalFilter = false;       ///< Each output pixel depends only on the filter's footprint
    Input input = Input::OnDevice;

    /// Optional: a simpler input for validation, if the reference would not agree on a cluttered image.
    std::function<Image()> validationImage;

    /// Optional: gives the step a reference image or a file, which are made only when the case is run.
    std::function<void(Step&, const Image&, const platform::TemporaryFolder&)> completeStep;

    Pipeline earlierSteps, laterSteps; ///< Timed too, but not validated
    WholeRun files;                    ///< For Input::Files

    Pipeline pipeline() const;
};

/// Image files that replace the generated inputs. Either may be empty.
struct BenchImageFiles {
    std::string photo;
    std::string beads;
};

/// The cases with these names. A prefix selects a group: "convolve" means every "convolve-N". With no names, returns
/// all cases except the groups "growth", "limit" and "run".
std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchImageFiles& images = {});

} // namespace ocellus::bench
