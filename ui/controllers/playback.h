#pragma once

#include "ui/controllers/preview_controller.h"

namespace ocellus::controllers {

/// Plays the current source in a loop at its frame rate. If the pipeline cannot keep up, playback slows down rather
/// than skip frames.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback(model::Workspace& workspace, PreviewController& previews);

    bool isPlaying() const { return playing_; }
    void setPlaying(bool playing);

    /// Pauses, and moves by `frames`, which may be negative.
    void step(int frames);

Q_SIGNALS:
    void playingChanged(bool playing);

private:
    void scheduleNext();
    void advance();

    model::Workspace& workspace_;
    PreviewController& previews_;
    QTimer timer_;
    Clock::time_point due_;
    bool playing_ = false;
};

} // namespace ocellus::controllers
