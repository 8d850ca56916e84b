#pragma once

#include "engine/annotate/display.h"
#include "engine/run/volume_view_request.h"

namespace ocellus {

class WorkerPool;

/// A picture's values at every scale that the screen may need them.
struct Pyramid {
    std::vector<Image> levels; ///< The picture itself, and then halved again and again
    IntensityStats intensityStats;
};

/// A result made ready for the screen, so that the UI thread only has to colour the part in view.
struct Preview {
    FrameResult result;
    std::shared_ptr<const Pyramid> after;   ///< Of the result's picture
    std::shared_ptr<const Pyramid> before;  ///< Of the frame, while the two are compared
    std::optional<VolumeViewResult> volume; ///< With it, the rest is of the slice in view
    QImage referenceImage;                  ///< The reference of the objects

    /// The frame, or the slice.
    int frame() const { return volume ? volume->view.crosshair.z : result.frame.index; }
};

using SharedPreview = std::shared_ptr<const Preview>;

/// Makes previews on a worker. It shares the engine's pixels, and does not go over the same ones twice.
class PreviewBuilder {
public:
    /// The last owner of pinned memory has to wait for the driver, so `janitor` is left to let go of it.
    explicit PreviewBuilder(std::shared_ptr<WorkerPool> releaseQueue) : releaseQueue_(std::move(releaseQueue)) {}

    /// `referencePath` may be empty.
    SharedPreview make(const FrameResult& result, const std::string& referencePath, bool isComparing);

private:
    Image withDeferredRelease(const Image& image) const;
    std::shared_ptr<const Pyramid> pyramidOf(const Image& image, SampleType sourceType) const;

    std::shared_ptr<WorkerPool> releaseQueue_;
    std::shared_ptr<const Pyramid> after_, before_;
    std::pair<std::string, std::string> referenceFile_; ///< Its path and version
    QImage referenceImage_;
};

/// The same for volumes. All panes share one set of tones, which holds still while the person looks around.
class VolumePreviewBuilder {
public:
    /// `volume` tells one volume from the next. A sight with no projection gets the last one.
    SharedPreview make(VolumeViewResult views, std::uint64_t volume);

private:
    std::pair<std::uint64_t, int> statsKey_; ///< The volume, and how many of its slices
    IntensityStats intensityStats_;
    Image projection_;
    Rotation projectionRotation_;
};

} // namespace ocellus
