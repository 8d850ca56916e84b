#pragma once

#include "tests/support/files.h"
#include "tests/ui/user.h"

namespace ocellus::test {

/// Gives each test a folder and a window of its own, with no preferences.
class WindowFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;
    std::unique_ptr<User> user_;

protected:
    const Scratch& scratch() const { return *scratch_; }
    User& user() const { return *user_; }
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
