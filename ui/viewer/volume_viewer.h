#pragma once

#include "ui/viewer/section_pane.h"
#include "ui/viewer/view.h"

class QGridLayout;

namespace ocellus {

/// Three linked sections at one scale, and a projection.
class VolumeViewer : public View {
    Q_OBJECT

public:
    VolumeViewer(Workspace& workspace, VolumeWatch& watch);

    /// Null, or of a volume.
    void setPreview(SharedPreview preview);

    void setShowsFindings(bool shows) override;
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
    double fittingZoom() const;
    void showReadout(Pane pane, Voxel voxel, std::optional<QPoint> pixel);

    Workspace& workspace_;
    SectionLook look_;
    std::array<SectionPane*, 3> sections_{};
    QGridLayout* grid_;
    bool staysFitted_ = true;
};

} // namespace ocellus
