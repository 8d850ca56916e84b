#pragma once

#include "tests/support/temp_dir.h"
#include "tests/ui/simulated_user.h"

namespace ocellus::test {

/// Gives each test its own temporary folder and main window, with empty preferences.
class WindowFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<TempDir> tempDir_;
    std::unique_ptr<SimulatedUser> user_;

protected:
    const TempDir& tempDir() const { return *tempDir_; }
    SimulatedUser& user() const { return *user_; }
    model::Workspace& workspace() const { return user_->window().workspace(); }
    controllers::Controllers& controllers() const { return user_->window().controllers(); }
    const controllers::Preview& preview() const { return *controllers().previews.preview(); }

    /// Destroys the window without asking to save, and opens a new one.
    void restart();

    /// An image of three droplets, with radii 10, 20 and 45.
    static Image threeDroplets();

    /// Drops that image on the window, adds a Circles step and waits for three circles. Returns the image's path.
    std::string findThreeDroplets() const;

    /// Writes a video in which a droplet moves two pixels per frame. Returns its path.
    std::string writeVideo(int frames) const;

private Q_SLOTS:
    void init();
    void cleanup();
};

} // namespace ocellus::test
