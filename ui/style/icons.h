#pragma once

#include <QIcon>

namespace ocellus {

/// One of resources/icons, drawn in the theme's text colour and crisp at any scale.
QIcon lineIcon(const QString& name);

QIcon applicationIcon();

} // namespace ocellus
