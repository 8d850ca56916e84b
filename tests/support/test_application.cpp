#include "tests/support/test_application.h"

#include "engine/base/error.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

namespace ocellus::test {

int runInTestApplication(int& argc, char** argv, const std::function<int()>& body)
{
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("ocellus-tests");
    const QTemporaryDir home;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home.path());
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    try {
        return body();
    } catch (...) {
        qCritical("%s", currentError().what());
        return 1;
    }
}

} // namespace ocellus::test
