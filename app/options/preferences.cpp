#include "app/options/preferences.h"

#include <QCoreApplication>

namespace ocellus::app {

void useSharedPreferences()
{
    QCoreApplication::setOrganizationName("ocellus");
    QCoreApplication::setApplicationName("ocellus");
}

} // namespace ocellus::app
