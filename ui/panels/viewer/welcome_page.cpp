#include "ui/panels/viewer/welcome_page.h"

#include "engine/diagnostics/samples/samples.h"
#include "ui/model/qt_support.h"
#include "ui/render/display.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QToolButton>

namespace ocellus::panels {
namespace {

constexpr QSize thumbnailSize(136, 72);

constexpr QSize iconSize = thumbnailSize + QSize(0, 7); // The extra height is a gap above the caption.

/// Crops a corner, which shows more detail than the whole sample. Rendered at 2x for high-DPI screens.
QImage thumbnailOf(const samples::Sample& sample)
{
    const Image image = sample.draw(sample.frameCount / 2);
    const QImage whole = render::render(image, render::DisplayMapping::of(render::IntensityStats::of(image)));
    const QImage corner =
        whole.copy({{}, thumbnailSize.scaled(whole.size().boundedTo(4 * thumbnailSize), Qt::KeepAspectRatio)});
    return corner.scaled(2 * thumbnailSize, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
        .convertToFormat(QImage::Format_ARGB32)
        .copy({{}, 2 * iconSize});
}

} // namespace

WelcomePage::WelcomePage(model::Workspace& workspace)
{
    widgets::setRole(*this, widgets::Role::Canvas);
    QPixmap blank(iconSize);
    blank.fill(Qt::transparent);

    constexpr int cardsAcross = 4;
    auto* rows = new QVBoxLayout;
    rows->setSpacing(10);
    QHBoxLayout* row = nullptr;
    for (const samples::Sample& sample : samples::samples()) {
        auto* card = new QToolButton;
        cards_.emplace_back(card, &sample);
        widgets::setRole(*card, widgets::Role::Card);
        card->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        card->setIconSize(iconSize);
        card->setIcon(blank);
        card->setText(model::translated(sample.summary));
        card->setAccessibleName(model::translated(sample.title));
        connect(card, &QToolButton::clicked, &workspace, [&workspace, &sample] { workspace.openSample(sample); });
        if (cards_.size() % cardsAcross == 1) {
            row = new QHBoxLayout;
            row->addStretch();
            row->addStretch();
            rows->addLayout(row);
        }
        row->insertWidget(row->count() - 1, card);
    }

    auto* layout = new QVBoxLayout(this);
    layout->addStretch();
    layout->addWidget(widgets::makeLabel(tr("Drop an image, a video or a folder"), widgets::Role::Title), 0,
                      Qt::AlignHCenter);
    layout->addWidget(
        widgets::makeLabel(tr("TIFF, PNG, JPEG, MP4, NumPy, CZI, ND2, DICOM, OME-Zarr and more"), widgets::Role::Dim),
        0, Qt::AlignHCenter);
    layout->addSpacing(18);
    layout->addWidget(widgets::makeLabel(tr("Or start from a ready-made pipeline and its sample"), widgets::Role::Dim),
                      0, Qt::AlignHCenter);
    layout->addSpacing(4);
    layout->addLayout(rows);
    layout->addStretch();
}

void WelcomePage::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(hasThumbnails_, true))
        return;
    for (const auto& [card, sample] : cards_) {
        painter_.post([card = card, sample = sample] {
            model::postTo(card,
                          [card, thumbnail = thumbnailOf(*sample)] { card->setIcon(QPixmap::fromImage(thumbnail)); });
        });
    }
}

} // namespace ocellus::panels
