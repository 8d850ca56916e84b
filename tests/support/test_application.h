#pragma once

#include <functional>

namespace ocellus::test {

/// The `main` of the tests and of the tools that drive the window. Runs `body` in a QApplication, off screen unless
/// QT_QPA_PLATFORM is set, and isolated from the user's preferences and data. Reports what `body` throws.
int runInTestApplication(int& argc, char** argv, const std::function<int()>& body);

} // namespace ocellus::test
