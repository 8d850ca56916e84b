#pragma once

#include "ui/viewer/abstract_view.h"
#include "ui/viewer/slice_pane.h"

class QGridLayout;

namespace ocellus {

/// Three linked sections at one scale, and a projection.
class VolumeViewer : public AbstractView {
    Q_OBJECT

public:
    VolumeViewer(Workspace& workspace, VolumeController& watch);

    /// Null, or of a volume.
    void setPreview(SharedPreview preview);

    void setDetectionsVisible(bool shows) override;
    void fit() override;

    /// About the crossing.
    void zoomBy(double factor) override;
    void showActualSize() override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void shade();
    void highlight();
    double zoomToFit() const;
    void showReadout(Pane pane, Voxel voxel, std::optional<QPoint> pixel);

    Workspace& workspace_;
    SharedPaneState state_;
    std::array<SlicePane*, 3> slices_{};
    QGridLayout* grid_;
    bool staysFitted_ = true;
};

} // namespace ocellus
