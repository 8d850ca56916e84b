#include "app/cli/fonts.h"

#include <QGuiApplication>

namespace ocellus::cli {

std::shared_ptr<void> loadFonts()
{
    // A desktop's theme would look for its display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");

    static std::string name = "ocellus-cli";
    static std::array<char*, 2> arguments{name.data()};
    static int count = 1;
    QGuiApplication::setDesktopSettingsAware(false);
    return std::make_shared<QGuiApplication>(count, arguments.data());
}

} // namespace ocellus::cli
