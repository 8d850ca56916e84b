#pragma once

#include <span>

class QWidget;

namespace ocellus {

/// Makes Tab go through these parts in turn, and through each as it is laid out. Qt's own order is that in which
/// widgets were made, which steps that come and go would scramble.
void updateTabOrder(std::span<QWidget* const> parts);

} // namespace ocellus
