#pragma once

#include <QColor>

namespace ocellus::widgets {

enum class Theme { Dark, Light };

/// The colours of a theme. resources/style.qss refers to them as @canvas, @panel and so on.
struct Colours {
    QColor canvas;    ///< Image background
    QColor panel;     ///< Background of controls
    QColor raised;    ///< Cards and menus
    QColor field;     ///< Input fields
    QColor hover;     ///< Under the mouse
    QColor selection; ///< Background of selected items
    QColor line;
    QColor text, dim, accent, knob;
    QColor problem; ///< Error text
    QColor alert;   ///< Error background
};

/// The colours of the current theme.
const Colours& colours();

/// Styles the whole application.
void applyTheme(Theme theme);

} // namespace ocellus::widgets
