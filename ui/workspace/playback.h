#pragma once

#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// Steps through the current source in a loop, at its own rate. If the pipeline cannot keep up, it plays slower: no
/// frame is skipped.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback(Workspace& workspace, EngineBridge& engine);

    bool isPlaying() const { return playing_; }
    void setPlaying(bool playing);

    /// Pauses, and moves by so many frames.
    void step(int frames);

Q_SIGNALS:
    void playingChanged(bool playing);

private:
    void scheduleNext();
    void advance();

    Workspace& workspace_;
    EngineBridge& engine_;
    QTimer timer_;
    Clock::time_point due_;
    bool playing_ = false;
};

} // namespace ocellus
