#pragma once

#include "engine/annotate/display.h"
#include "engine/run/look.h"

#include <QImage>

namespace ocellus {

struct VolumePreview {
    Sight sight;
    Panes<QImage> panes; ///< Clear where there is no voxel
};

/// A result made ready for the screen, so that the UI thread only has to paint it.
struct Preview {
    int frame = 0;
    double time = 0;
    Image picture;              ///< The values themselves
    std::vector<QImage> levels; ///< The picture as it is shown, and then halved again and again
    Findings findings;
    Mapping mapping;
    std::optional<VolumePreview> volume; ///< With it, the rest is of the slice in view
    QImage sought;                       ///< The reference of the objects
    QString warning;
};

using SharedPreview = std::shared_ptr<const Preview>;

/// Makes previews on a worker. While only findings change, it does not convert the picture again.
class PreviewMaker {
public:
    /// `soughtFile` may be empty.
    SharedPreview make(const FrameResult& result, const std::string& soughtFile);

private:
    Image original_; ///< Kept, so that no other picture can have its address
    Image copy_;
    std::vector<QImage> levels_;
    std::string soughtFile_;
    QImage sought_;
};

/// The same for volumes. All panes share one range of brightness, which holds still while the person looks around.
class VolumePreviewMaker {
public:
    /// `volume` tells one volume from the next. A sight with no projection gets the last one.
    SharedPreview make(Sight sight, std::uint64_t volume);

private:
    std::pair<std::uint64_t, int> rangeIsFor_; ///< The volume, and how many of its slices
    DisplayRange range_;
    QImage projection_;
    VolumeView projected_;
};

} // namespace ocellus
