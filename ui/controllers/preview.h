#pragma once

#include "engine/runtime/volume_view_request.h"
#include "ui/render/display.h"

namespace ocellus::inline base {
class TaskQueue;
}

namespace ocellus::controllers {

/// An image pyramid for display at any zoom, with the image's intensity statistics.
struct Pyramid {
    std::vector<Image> levels; ///< Level 0 is the image; each further level is half the size
    render::IntensityStats intensityStats;
};

/// A frame's result prepared for display, so that the UI thread only has to colour-map the visible part.
struct Preview {
    FrameResult result;
    std::shared_ptr<const Pyramid> after;            ///< The processed image
    std::shared_ptr<const Pyramid> before;           ///< The input frame; set only in before/after mode
    std::optional<runtime::VolumeViewResult> volume; ///< If set, the other members describe the current slice
    QImage referenceImage;                           ///< The object that the match step searches for

    /// The frame index, or the slice index in a volume.
    int frame() const { return volume ? volume->view.crosshair.z : result.frame.index; }
};

using SharedPreview = std::shared_ptr<const Preview>;

/// Builds previews on a worker thread. It shares the engine's pixel buffers, and reuses the pyramid of an unchanged
/// image.
class PreviewBuilder {
public:
    /// Freeing pinned memory blocks on the driver, so the last reference is dropped on `releaseQueue`.
    explicit PreviewBuilder(std::shared_ptr<TaskQueue> releaseQueue) : releaseQueue_(std::move(releaseQueue)) {}

    /// `referencePath` may be empty.
    SharedPreview make(const FrameResult& result, const std::string& referencePath, bool isComparing);

private:
    Image withDeferredRelease(const Image& image) const;
    std::shared_ptr<const Pyramid> pyramidOf(const Image& image, const Frame& source) const;

    std::shared_ptr<TaskQueue> releaseQueue_;
    std::shared_ptr<const Pyramid> after_, before_;
    std::pair<std::string, std::string> referenceFile_; ///< Path and version
    QImage referenceImage_;
};

/// Builds previews of a volume. All panes share one IntensityStats, so the contrast is stable while the user navigates.
class VolumePreviewBuilder {
public:
    /// `volume` identifies the run. Until that is complete, `views` may be of an earlier step's volume. If `views` has
    /// no projection, the previous one is reused.
    SharedPreview make(runtime::VolumeViewResult views, std::uint64_t volume, bool isComplete);

private:
    std::tuple<std::uint64_t, int, bool> statsKey_; ///< The run, its loaded slices, and whether it is complete
    render::IntensityStats intensityStats_;
    Image projection_;
    ops::Rotation projectionRotation_;
};

} // namespace ocellus::controllers
