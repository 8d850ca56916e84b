#include "app/cli/fonts.h"

#include <QGuiApplication>

namespace ocellus::cli {

std::shared_ptr<void> loadFonts()
{
    // A desktop platform theme would try to connect to a display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");

    static std::string name = "ocellus-cli";
    static std::array<char*, 2> arguments{name.data()};
    static int count = 1;
    QGuiApplication::setDesktopSettingsAware(false);
    return std::make_shared<QGuiApplication>(count, arguments.data());
}

} // namespace ocellus::cli
