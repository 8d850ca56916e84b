#include "tests/support/test_application.h"

#include "engine/base/error.h"
#include "engine/platform/environment.h"
#include "ui/preferences/preferences.h"
#include "ui/render/text_style.h"

#include <QApplication>
#include <QTemporaryDir>

namespace ocellus::test {

int runInTestApplication(int& argc, char** argv, const std::function<int()>& body)
{
    platform::setUpProcess();
    qputenv("QT_FORCE_STDERR_LOGGING", "1"); // On Windows, Qt would otherwise report to the debugger.
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("ocellus-tests");
    const QTemporaryDir home;
    preferences::keepPreferencesIn(home.path().toStdString());
    render::addBundledFonts();
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    try {
        return body();
    } catch (...) {
        qCritical("%s", currentError().what());
        return 1;
    }
}

} // namespace ocellus::test
