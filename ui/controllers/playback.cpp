#include "ui/controllers/playback.h"

namespace ocellus::controllers {

Playback::Playback(model::Workspace& workspace, PreviewController& previews)
    : workspace_(workspace), previews_(previews)
{
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Playback::advance);
    connect(&previews, &PreviewController::previewChanged, this, &Playback::scheduleNext);
    connect(&previews, &PreviewController::previewFailed, this, [this] { setPlaying(false); });
    connect(&workspace, &model::Workspace::currentSourceChanged, this, [this] { setPlaying(false); });
}

void Playback::setPlaying(bool playing)
{
    playing_ = playing && workspace_.frameCount() > 1 && workspace_.outputKind() != ops::OutputKind::SingleImage;
    timer_.stop();
    scheduleNext();
    Q_EMIT playingChanged(playing_);
}

void Playback::step(int frames)
{
    setPlaying(false);
    workspace_.showFrame(workspace_.frame() + frames);
}

void Playback::scheduleNext()
{
    const bool shown = previews_.preview() && previews_.preview()->frame() == workspace_.frame();
    if (playing_ && !timer_.isActive() && (shown || previews_.isUpToDate()))
        timer_.start(std::max(0, static_cast<int>(inMilliseconds(due_ - Clock::now()))));
}

void Playback::advance()
{
    constexpr double rateForStacks = 15;
    const std::chrono::duration<double> interval(
        1 / workspace_.currentSource()->frames->frameRate().value_or(rateForStacks));
    const auto period = std::chrono::duration_cast<Clock::duration>(interval);
    // Catch up after a short delay, to hold the frame rate, but not after a stall, which would rush frames.
    due_ = std::max(due_, Clock::now() - period / 2) + period;
    workspace_.showFrame((workspace_.frame() + 1) % workspace_.frameCount());
}

} // namespace ocellus::controllers
