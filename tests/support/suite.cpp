#include "tests/support/suite.h"

#include "tests/support/test_application.h"

#include <QCoreApplication>

#include <map>

namespace ocellus::test {
namespace {

auto& suites()
{
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

int runChosenSuites()
{
    QStringList arguments = QCoreApplication::arguments();
    const QString chosen = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    int ran = 0;
    int failed = 0;
    for (const auto& [name, make] : suites()) {
        if (!chosen.isEmpty() && name != chosen)
            continue;
        ++ran;
        failed += QTest::qExec(make().get(), arguments);
    }
    if (ran == 0)
        qCritical("There is no suite \"%s\"", qPrintable(chosen));
    return ran > 0 && failed == 0 ? 0 : 1;
}

} // namespace

bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> make) noexcept
{
    return suites().emplace(name, std::move(make)).second;
}

QString errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return QString("%1: %2").arg(static_cast<int>(error.kind())).arg(error.what());
    }
    return "no error";
}

} // namespace ocellus::test

int main(int argc, char** argv)
{
    return ocellus::test::runInTestApplication(argc, argv, ocellus::test::runChosenSuites);
}
