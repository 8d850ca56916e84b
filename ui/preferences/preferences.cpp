#include "ui/preferences/preferences.h"

#include "engine/platform/conventions.h"
#include "engine/platform/user_folders.h"

#include <QCoreApplication>
#include <QSettings>

namespace ocellus::preferences {
namespace {

constexpr const char* acceptedKernelsKey = "kernels/approved";

} // namespace

void useSharedPreferences()
{
    QCoreApplication::setOrganizationName("ocellus");
    QCoreApplication::setApplicationName("ocellus");
    keepPreferencesIn(platform::preferencesRoot());
}

void keepPreferencesIn(const std::string& folder)
{
    QSettings::setDefaultFormat(platform::conventions().hasRegistry ? QSettings::IniFormat : QSettings::NativeFormat);
    QSettings::setPath(QSettings::defaultFormat(), QSettings::UserScope, QString::fromStdString(folder));
}

std::vector<std::string> acceptedKernels()
{
    std::vector<std::string> checksums;
    for (const QString& checksum : QSettings().value(acceptedKernelsKey).toStringList())
        checksums.push_back(checksum.toStdString());
    return checksums;
}

bool isKernelAccepted(const std::string& checksum)
{
    return std::ranges::count(acceptedKernels(), checksum) > 0;
}

void acceptKernel(const std::string& checksum)
{
    constexpr int maxKept = 1000;
    if (isKernelAccepted(checksum))
        return;
    QSettings settings;
    const QStringList all =
        QStringList(QString::fromStdString(checksum)) + settings.value(acceptedKernelsKey).toStringList();
    settings.setValue(acceptedKernelsKey, all.mid(0, maxKept));
}

} // namespace ocellus::preferences
