#pragma once

#include "engine/base/error.h"

#include <QTest>

#include <functional>
#include <memory>

namespace ocellus::test {

/// Registers a Qt Test class. A test program runs the suite that its first argument names, or all without one.
bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> make) noexcept;

/// The Error that `action` throws, as "1: message" with its exit code in front; or "no error".
QString errorOf(const std::function<void()>& action);

} // namespace ocellus::test

#define OCELLUS_SUITE(name, Class)                                                                                     \
    [[maybe_unused]] const bool registered##Class = registerSuite(#name, [] { return std::make_unique<Class>(); })

#define VERIFY_NEAR(value, expected, slack) QCOMPARE_LE(std::abs((value) - (expected)), slack)

/// Shows the whole text when it fails.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& searched = (text);                                                                              \
        QVERIFY2(searched.contains(part), qPrintable(searched));                                                       \
    } while (false)
