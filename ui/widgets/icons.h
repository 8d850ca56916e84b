#pragma once

#include <QIcon>

namespace ocellus::widgets {

/// An SVG icon from resources/icons, tinted with the theme's text colour and sharp at any scale.
QIcon lineIcon(const QString& name);

QIcon applicationIcon();

} // namespace ocellus::widgets
