#pragma once

#include <QColor>

namespace ocellus {

enum class Theme { Dark, Light };

struct Colours {
    QColor canvas;    ///< Behind the picture
    QColor panel;     ///< Behind the controls
    QColor raised;    ///< Cards and menus
    QColor field;     ///< Where one types
    QColor hover;     ///< Under the mouse
    QColor selection; ///< Behind what is chosen
    QColor line;
    QColor text, dim, accent, knob;
    QColor problem; ///< The text of an error
    QColor alert;   ///< Behind an error
};

/// Those of the theme that was last applied.
const Colours& colours();

/// Styles the whole application.
void applyTheme(Theme theme);

} // namespace ocellus
