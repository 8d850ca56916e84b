#pragma once

#include "tests/support/temp_dir.h"
#include "tests/ui/simulated_user.h"

namespace ocellus::test {

/// Gives each test a folder and a window of its own, with no preferences.
class WindowFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<TempDir> tempDir_;
    std::unique_ptr<SimulatedUser> user_;

protected:
    const TempDir& tempDir() const { return *tempDir_; }
    SimulatedUser& user() const { return *user_; }
    Workspace& workspace() const { return user_->window().workspace(); }
    EngineBridge& engine() const { return user_->window().engine(); }
    const Preview& preview() const { return *engine().preview(); }

    /// Quits without a word, and starts again.
    void restart();

    /// Their radii are 10, 20 and 45.
    static Image threeDroplets();

    /// Drops those in, and waits until Circles has found them. Returns the path.
    std::string findThreeDroplets() const;

    /// A droplet moves two pixels a frame.
    std::string writeVideo(int frames) const;

private Q_SLOTS:
    void init();
    void cleanup();
};

} // namespace ocellus::test
