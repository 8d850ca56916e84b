#pragma once

#include <functional>

namespace ocellus::test {

/// The `main` of the tests, and of the tools that work the window: off screen unless QT_QPA_PLATFORM says otherwise,
/// and apart from the person's own preferences and data. It reports what `perform` throws.
int runInTestApplication(int& argc, char** argv, const std::function<int()>& perform);

} // namespace ocellus::test
