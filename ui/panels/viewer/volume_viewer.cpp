#include "ui/panels/viewer/volume_viewer.h"

#include "ui/panels/viewer/projection_pane.h"

#include <QGridLayout>

#include <cmath>

namespace ocellus::panels {

namespace {

QImage renderPane(const Image& pane, const render::DisplayMapping& displayMapping)
{
    if (pane.empty())
        return {};
    QImage shown = render::render(pane, displayMapping);
    shown.reinterpretAsFormat(QImage::Format_ARGB32_Premultiplied);
    auto* pixels = reinterpret_cast<QRgb*>(shown.bits());
    for (std::size_t i = 0; i < pane.shape().pixels(); ++i) {
        if (std::isnan(pane.samples<float>()[i * pane.shape().channels]))
            pixels[i] = 0;
    }
    return shown;
}

} // namespace

VolumeViewer::VolumeViewer(model::Workspace& workspace, controllers::VolumeController& controller)
    : workspace_(workspace), grid_(new QGridLayout(this))
{
    setAccessibleName(tr("Volume"));
    grid_->setContentsMargins({});
    grid_->setSpacing(1);
    for (const ops::Pane pane : {ops::Pane::Xy, ops::Pane::Zy, ops::Pane::Xz}) {
        auto* section = slices_.at(static_cast<std::size_t>(pane)) = new SlicePane(pane, state_, controller);
        grid_->addWidget(section, pane == ops::Pane::Xz ? 1 : 0, pane == ops::Pane::Zy ? 1 : 0);
        connect(section, &SlicePane::zoomRequested, this, &VolumeViewer::zoomBy);
        connect(section, &SlicePane::detectionHovered, &workspace.selectionModel(), &model::SelectionModel::hover);
        connect(section, &SlicePane::detectionClicked, this, [this](render::DetectionIndex detection) {
            workspace_.selectionModel().select({detection.schema, {detection.index}});
        });
        connect(section, &SlicePane::hovered, this,
                [this, pane](ops::Voxel voxel, std::optional<QPoint> pixel) { showReadout(pane, voxel, pixel); });
    }
    grid_->addWidget(new ProjectionPane(state_, controller), 1, 1);
    connect(&workspace, &model::Workspace::appearanceChanged, this, &VolumeViewer::applyAppearance);
    connect(&workspace.selectionModel(), &model::SelectionModel::hoverChanged, this, &VolumeViewer::highlight);
    connect(&workspace.selectionModel(), &model::SelectionModel::selectionChanged, this, &VolumeViewer::highlight);
}

void VolumeViewer::setPreview(controllers::SharedPreview preview)
{
    const bool isSameFormat = preview && state_.preview && preview->volume->format == state_.preview->volume->format;
    state_.preview = std::move(preview);
    if (!isSameFormat)
        fit();
    applyAppearance();
}

void VolumeViewer::applyAppearance()
{
    state_.appearance = workspace_.appearance();
    if (state_.preview) {
        const render::DisplayMapping displayMapping =
            render::DisplayMapping::of(state_.preview->after->intensityStats, state_.appearance);
        std::ranges::transform(state_.preview->volume->panes, state_.panes.begin(),
                               [&](const Image& pane) { return renderPane(pane, displayMapping); });
    }
    update();
}

void VolumeViewer::highlight()
{
    state_.highlight =
        state_.preview ? workspace_.selectionModel().highlighted(state_.preview->result.detections) : Detections();
    update();
}

void VolumeViewer::setDetectionsVisible(bool visible)
{
    state_.showsDetections = visible;
    update();
}

double VolumeViewer::zoomToFit() const
{
    return std::min({slices_[0]->zoomToFit(), slices_[1]->zoomToFit(), slices_[2]->zoomToFit()});
}

void VolumeViewer::fit()
{
    if (!state_.preview)
        return;
    const ops::VolumeFormat& format = state_.preview->volume->format;
    const auto [width, height, channels] = format.slice.shape;
    const ops::Vector3 voxel = ops::voxelAspectOf(format.pixelSize);

    // For a thin stack the XY pane gets more room than the side views, within limits that keep the projection usable.
    const auto stretchOf = [depth = format.depth * voxel[2]](double length) {
        return std::clamp(qRound(100 * length / (length + depth)), 40, 60);
    };
    grid_->setColumnStretch(0, stretchOf(width));
    grid_->setColumnStretch(1, 100 - stretchOf(width));
    grid_->setRowStretch(0, stretchOf(height * voxel[1]));
    grid_->setRowStretch(1, 100 - stretchOf(height * voxel[1]));
    grid_->activate();

    state_.zoom = zoomToFit();
    state_.centre = {(width - 1) / 2.0, (height - 1) / 2.0, (format.depth - 1) / 2.0};
    staysFitted_ = true;
    Q_EMIT zoomChanged(state_.zoom * devicePixelRatioF());
    update();
}

void VolumeViewer::zoomBy(double factor)
{
    if (!state_.preview)
        return;
    constexpr double maxZoom = 128;
    const double zoom = std::clamp(state_.zoom * factor, std::min(zoomToFit(), 1.0) / 4, maxZoom);
    const auto [x, y, z] = state_.preview->volume->view.crosshair;
    const ops::Vector3 crosshair{1.0 * x, 1.0 * y, 1.0 * z};
    for (std::size_t axis = 0; axis < crosshair.size(); ++axis)
        state_.centre.at(axis) = std::lerp(crosshair.at(axis), state_.centre.at(axis), state_.zoom / zoom);
    state_.zoom = zoom;
    staysFitted_ = false;
    Q_EMIT zoomChanged(zoom * devicePixelRatioF());
    update();
}

void VolumeViewer::showActualSize()
{
    zoomBy(1 / (state_.zoom * devicePixelRatioF()));
}

void VolumeViewer::resizeEvent(QResizeEvent* /*event*/)
{
    if (staysFitted_)
        fit();
}

void VolumeViewer::showEvent(QShowEvent* /*event*/)
{
    fit();
}

void VolumeViewer::showReadout(ops::Pane pane, ops::Voxel voxel, std::optional<QPoint> pixel)
{
    if (!pixel) {
        Q_EMIT readoutChanged({});
        return;
    }
    const Image& values = state_.preview->volume->panes.at(static_cast<std::size_t>(pane));
    Q_EMIT readoutChanged(tr("%1   z %2   %3")
                              .arg(describePosition(state_.preview->result.mapping, {voxel.x, voxel.y}))
                              .arg(voxel.z)
                              .arg(describeValue(values, *pixel, state_.preview->result.frame)));
}

} // namespace ocellus::panels
