#pragma once

#include <QByteArray>
#include <rapidcheck.h>

namespace ocellus::test {

/// Checks a RapidCheck property on the same cases in every run, unless RC_PARAMS asks for others.
template <typename Property>
bool checkProperty(Property property)
{
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=60");
    return rc::check(property);
}

} // namespace ocellus::test
