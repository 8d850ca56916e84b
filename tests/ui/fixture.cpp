#include "tests/ui/fixture.h"

#include "engine/diagnostics/samples/scenes.h"

#include <QSettings>

namespace ocellus::test {

void WindowFixture::init()
{
    QSettings().clear();
    tempDir_ = std::make_unique<TempDir>();
    qputenv("XDG_DATA_HOME", tempDir_->path(".data").c_str());
    restart();
}

void WindowFixture::cleanup()
{
    user_.reset();
    QSettings().clear();
}

void WindowFixture::restart()
{
    user_.reset();
    user_ = std::make_unique<SimulatedUser>();
}

Image WindowFixture::threeDroplets()
{
    return samples::drawDroplets({240, 160, 3}, std::vector<Circle>{{30, 30, 10}, {80, 100, 20}, {170, 80, 45}}, 1);
}

std::string WindowFixture::findThreeDroplets() const
{
    std::string path = tempDir().write("drops.png", threeDroplets());
    user().drop(path);
    user().addStep("Circles");
    if (!user().waitForText("3 circles") || !user().waitForResult())
        throw Error(ErrorKind::Usage, "the three droplets were not found");
    return path;
}

std::string WindowFixture::writeVideo(int frames) const
{
    std::vector<Image> clip(frames);
    for (int n = 0; n < frames; ++n)
        clip[n] =
            samples::drawDroplets({160, 96, 3}, std::vector<Circle>{{30 + 2 * static_cast<float>(n), 48, 18}}, n + 1);
    return tempDir().write("clip.mp4", clip);
}

} // namespace ocellus::test
