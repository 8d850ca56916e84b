#include "ui/viewer/volume_viewer.h"

#include "ui/viewer/projection_pane.h"

#include <QGridLayout>

#include <cmath>

namespace ocellus {

namespace {

QImage renderPane(const Image& pane, const Shading& shading)
{
    if (pane.empty())
        return {};
    QImage shown = render(pane, shading);
    shown.reinterpretAsFormat(QImage::Format_ARGB32_Premultiplied);
    auto* pixels = reinterpret_cast<QRgb*>(shown.bits());
    for (std::size_t i = 0; i < pane.shape().pixels(); ++i) {
        if (std::isnan(pane.samples<float>()[i * pane.shape().channels]))
            pixels[i] = 0;
    }
    return shown;
}

} // namespace

VolumeViewer::VolumeViewer(Workspace& workspace, VolumeWatch& watch)
    : workspace_(workspace), grid_(new QGridLayout(this))
{
    setAccessibleName(tr("Volume"));
    grid_->setContentsMargins({});
    grid_->setSpacing(1);
    for (const Pane pane : {Pane::Xy, Pane::Zy, Pane::Xz}) {
        auto* section = sections_.at(static_cast<std::size_t>(pane)) = new SectionPane(pane, look_, watch);
        grid_->addWidget(section, pane == Pane::Xz ? 1 : 0, pane == Pane::Zy ? 1 : 0);
        connect(section, &SectionPane::zoomAsked, this, &VolumeViewer::zoomBy);
        connect(section, &SectionPane::findingHovered, &workspace.focus(), &FindingFocus::hover);
        connect(section, &SectionPane::findingClicked, this, [this](FindingIndex finding) {
            workspace_.focus().select({finding.layer, {finding.index}});
        });
        connect(section, &SectionPane::hovered, this,
                [this, pane](Voxel voxel, std::optional<QPoint> pixel) { showReadout(pane, voxel, pixel); });
    }
    grid_->addWidget(new ProjectionPane(look_, watch), 1, 1);
    connect(&workspace, &Workspace::appearanceChanged, this, &VolumeViewer::shade);
    connect(&workspace.focus(), &FindingFocus::hoverChanged, this, &VolumeViewer::highlight);
    connect(&workspace.focus(), &FindingFocus::selectionChanged, this, &VolumeViewer::highlight);
}

void VolumeViewer::setPreview(SharedPreview preview)
{
    const bool isAlike = preview && look_.preview && preview->volume->format == look_.preview->volume->format;
    look_.preview = std::move(preview);
    if (!isAlike)
        fit();
    shade();
}

void VolumeViewer::shade()
{
    look_.appearance = workspace_.appearance();
    if (look_.preview) {
        const Shading shading = Shading::of(look_.preview->after->tones, look_.appearance);
        std::ranges::transform(look_.preview->volume->panes, look_.panes.begin(),
                               [&](const Image& pane) { return renderPane(pane, shading); });
    }
    update();
}

void VolumeViewer::highlight()
{
    look_.highlight = look_.preview ? workspace_.focus().litAmong(look_.preview->result.findings) : Findings();
    update();
}

void VolumeViewer::setShowsFindings(bool shows)
{
    look_.showsFindings = shows;
    update();
}

double VolumeViewer::fittingZoom() const
{
    return std::min({sections_[0]->fittingZoom(), sections_[1]->fittingZoom(), sections_[2]->fittingZoom()});
}

void VolumeViewer::fit()
{
    if (!look_.preview)
        return;
    const VolumeFormat& format = look_.preview->volume->format;
    const auto [width, height, channels] = format.slice.shape;
    const Vector3 voxel = proportionsOf(format.pixelSize);

    // The slice gets more room than the side views if the stack is thin, but the projection must keep some.
    const auto shareOf = [depth = format.depth * voxel[2]](double length) {
        return std::clamp(qRound(100 * length / (length + depth)), 40, 60);
    };
    grid_->setColumnStretch(0, shareOf(width));
    grid_->setColumnStretch(1, 100 - shareOf(width));
    grid_->setRowStretch(0, shareOf(height * voxel[1]));
    grid_->setRowStretch(1, 100 - shareOf(height * voxel[1]));
    grid_->activate();

    look_.zoom = fittingZoom();
    look_.focus = {(width - 1) / 2.0, (height - 1) / 2.0, (format.depth - 1) / 2.0};
    staysFitted_ = true;
    Q_EMIT zoomChanged(look_.zoom * devicePixelRatioF());
    update();
}

void VolumeViewer::zoomBy(double factor)
{
    if (!look_.preview)
        return;
    constexpr double closest = 128;
    const double zoom = std::clamp(look_.zoom * factor, std::min(fittingZoom(), 1.0) / 4, closest);
    const auto [x, y, z] = look_.preview->volume->view.crossing;
    const Vector3 crossing{1.0 * x, 1.0 * y, 1.0 * z};
    for (std::size_t axis = 0; axis < crossing.size(); ++axis)
        look_.focus.at(axis) = std::lerp(crossing.at(axis), look_.focus.at(axis), look_.zoom / zoom);
    look_.zoom = zoom;
    staysFitted_ = false;
    Q_EMIT zoomChanged(zoom * devicePixelRatioF());
    update();
}

void VolumeViewer::showActualSize()
{
    zoomBy(1 / (look_.zoom * devicePixelRatioF()));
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

void VolumeViewer::showReadout(Pane pane, Voxel voxel, std::optional<QPoint> pixel)
{
    if (!pixel) {
        Q_EMIT readoutChanged({});
        return;
    }
    const Image& values = look_.preview->volume->panes.at(static_cast<std::size_t>(pane));
    Q_EMIT readoutChanged(tr("%1   z %2   %3")
                              .arg(describePlace(look_.preview->result.mapping, {voxel.x, voxel.y}))
                              .arg(voxel.z)
                              .arg(describeValue(values, *pixel)));
}

} // namespace ocellus
