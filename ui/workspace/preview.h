#pragma once

#include "engine/annotate/display.h"
#include "engine/run/look.h"

namespace ocellus {

class WorkerPool;

/// A picture's values at every scale that the screen may need them.
struct Pyramid {
    std::vector<Image> levels; ///< The picture itself, and then halved again and again
    Tones tones;
};

/// A result made ready for the screen, so that the UI thread only has to colour the part in view.
struct Preview {
    FrameResult result;
    std::shared_ptr<const Pyramid> after;  ///< Of the result's picture
    std::shared_ptr<const Pyramid> before; ///< Of the frame, while the two are compared
    std::optional<Sight> volume;           ///< With it, the rest is of the slice in view
    QImage sought;                         ///< The reference of the objects

    /// The frame, or the slice.
    int frame() const { return volume ? volume->view.crossing.z : result.frame.index; }
};

using SharedPreview = std::shared_ptr<const Preview>;

/// Makes previews on a worker. It shares the engine's pixels, and does not go over the same ones twice.
class PreviewMaker {
public:
    /// The last owner of pinned memory has to wait for the driver, so `janitor` is left to let go of it.
    explicit PreviewMaker(std::shared_ptr<WorkerPool> janitor) : janitor_(std::move(janitor)) {}

    /// `soughtFile` may be empty.
    SharedPreview make(const FrameResult& result, const std::string& soughtFile, bool compares);

private:
    Image borrowed(const Image& picture) const;
    std::shared_ptr<const Pyramid> pyramidOf(const Image& picture, SampleType sourceType) const;

    std::shared_ptr<WorkerPool> janitor_;
    std::shared_ptr<const Pyramid> after_, before_;
    std::pair<std::string, std::string> soughtFile_; ///< Its path and version
    QImage sought_;
};

/// The same for volumes. All panes share one set of tones, which holds still while the person looks around.
class VolumePreviewMaker {
public:
    /// `volume` tells one volume from the next. A sight with no projection gets the last one.
    SharedPreview make(Sight sight, std::uint64_t volume);

private:
    std::pair<std::uint64_t, int> tonesAreFor_; ///< The volume, and how many of its slices
    Tones tones_;
    Image projection_;
    Attitude projected_;
};

} // namespace ocellus
