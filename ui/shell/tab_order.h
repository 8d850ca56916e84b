#pragma once

#include <span>

class QWidget;

namespace ocellus::shell {

/// Sets the tab order to visit `parts` in turn, each in layout order. Qt's default is creation order, which adding and
/// removing pipeline steps would scramble.
void updateTabOrder(std::span<QWidget* const> parts);

} // namespace ocellus::shell
