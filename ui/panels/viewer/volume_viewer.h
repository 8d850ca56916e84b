#pragma once

#include "ui/panels/viewer/abstract_view.h"
#include "ui/panels/viewer/slice_pane.h"

class QGridLayout;

namespace ocellus::panels {

/// Orthogonal views of a volume: three linked slices at the same scale, and a maximum intensity projection.
class VolumeViewer : public AbstractView {
    Q_OBJECT

public:
    VolumeViewer(model::Workspace& workspace, controllers::VolumeController& controller);

    /// `preview` must be null or hold a volume.
    void setPreview(controllers::SharedPreview preview);

    void setDetectionsVisible(bool visible) override;
    void fit() override;

    /// Zooms about the crosshair.
    void zoomBy(double factor) override;
    void showActualSize() override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void applyAppearance();
    void highlight();
    double zoomToFit() const;
    void showReadout(ops::Pane pane, ops::Voxel voxel, std::optional<QPoint> pixel);

    model::Workspace& workspace_;
    SharedPaneState state_;
    std::array<SlicePane*, 3> slices_{};
    QGridLayout* grid_;
    bool staysFitted_ = true;
};

} // namespace ocellus::panels
