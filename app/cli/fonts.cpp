#include "app/cli/fonts.h"

#include "engine/platform/conventions.h"
#include "ui/render/text_style.h"

#include <QGuiApplication>
#include <QLoggingCategory>

namespace ocellus::cli {

std::shared_ptr<void> loadFonts()
{
    // A desktop platform theme would try to connect to a display.
    qputenv("QT_QPA_PLATFORM", platform::conventions().qtPlatformWithoutWindow);
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qputenv("LC_ALL", "C.UTF-8"); // Otherwise Qt warns of the plain C locale, which batch jobs often have.

    QLoggingCategory::setFilterRules("qt.qpa.*=false"); // Its warnings are about screens, and none is used.

    static std::string name = "ocellus-cli";
    static std::array<char*, 2> arguments{name.data()};
    static int count = 1;
    QGuiApplication::setDesktopSettingsAware(false);
    auto application = std::make_shared<QGuiApplication>(count, arguments.data());
    render::addBundledFonts();
    return application;
}

} // namespace ocellus::cli
