#include "ui/panels/viewer/player_bar.h"

#include "ui/panels/viewer/inlier_strip.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/widgets.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace ocellus::panels {

PlayerBar::PlayerBar(model::Workspace& workspace, controllers::PreviewController& previews,
                     controllers::ObjectScan& objectScan, controllers::Playback& playback)
    : workspace_(workspace), previews_(previews), scrubber_(new widgets::Slider),
      position_(widgets::makeLabel({}, widgets::Role::Dim))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 5, 14, 5);
    layout->setSpacing(2);

    QToolButton* play = widgets::makeIconButton("play", tr("Play or pause"));
    connect(play, &QToolButton::clicked, this, [&playback] { playback.setPlaying(!playback.isPlaying()); });
    connect(&playback, &controllers::Playback::playingChanged, play,
            [play](bool playing) { play->setIcon(widgets::lineIcon(playing ? "pause" : "play")); });
    const auto stepButton = [&](const QString& icon, const QString& purpose, int frames) {
        QToolButton* button = widgets::makeIconButton(icon, purpose);
        button->setAutoRepeat(true);
        connect(button, &QToolButton::clicked, this, [&playback, frames] { playback.step(frames); });
        return button;
    };
    layout->addWidget(stepButton("previous", tr("Previous frame"), -1));
    layout->addWidget(play);
    layout->addWidget(stepButton("next", tr("Next frame"), 1));
    layout->addSpacing(8);
    auto* track = new QVBoxLayout;
    track->setSpacing(0);
    track->addWidget(new InlierStrip(workspace, objectScan));
    track->addWidget(scrubber_);
    layout->addLayout(track, 1);
    layout->addSpacing(8);
    layout->addWidget(position_);

    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    scrubber_->setAccessibleName(tr("Frame"));
    connect(scrubber_, &QSlider::sliderPressed, this, [&playback] { playback.setPlaying(false); });
    connect(scrubber_, &QSlider::valueChanged, &workspace, &model::Workspace::showFrame);
    connect(&workspace, &model::Workspace::frameChanged, this, &PlayerBar::refresh);
    connect(&workspace, &model::Workspace::sourcesChanged, this, &PlayerBar::refresh);
    connect(&workspace, &model::Workspace::sourceOpened, this, &PlayerBar::refresh);
    connect(&previews, &controllers::PreviewController::previewChanged, this, &PlayerBar::refresh);
    refresh();
}

void PlayerBar::refresh()
{
    const int count = workspace_.frameCount();
    setVisible(count > 1 && workspace_.outputKind() != ops::OutputKind::SingleImage);
    if (count <= 1)
        return;
    const QSignalBlocker blocker(scrubber_);
    scrubber_->setRange(0, count - 1);
    scrubber_->setValue(workspace_.frame());

    // Frames count from 0, as in every export. An export of all sources numbers their frames consecutively.
    const int first = workspace_.globalFrameOffset();
    const bool isVideo = workspace_.currentSource()->frames->frameRate().has_value();
    const auto describe = [&](int frame, double time) {
        return tr("%1 / %2").arg(frame).arg(count - 1) +
               (first > 0 ? tr("  ·  %1 across sources").arg(first + frame) : QString()) +
               (isVideo ? tr("  ·  %1 s").arg(time, 0, 'f', 2) : QString());
    };
    position_->setText(describe(workspace_.frame(), previews_.preview() ? previews_.preview()->result.frame.time : 0));
    position_->setMinimumWidth(fontMetrics().horizontalAdvance(describe(count, 888) + "8"));
}

} // namespace ocellus::panels
