#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QProxyStyle>

namespace ocellus::widgets {
namespace {

constexpr Colours darkColours{.canvas = {0x12, 0x14, 0x18},
                              .panel = {0x1C, 0x1F, 0x25},
                              .raised = {0x25, 0x29, 0x31},
                              .field = {0x17, 0x19, 0x1E},
                              .hover = {0x30, 0x35, 0x3F},
                              .selection = {0x24, 0x3A, 0x5E},
                              .line = {0x35, 0x3A, 0x45},
                              .text = {0xE4, 0xE7, 0xEC},
                              .dim = {0x96, 0x9D, 0xAA},
                              .accent = {0x3D, 0x8B, 0xFD},
                              .knob = {0xE4, 0xE7, 0xEC},
                              .problem = {0xFF, 0x9B, 0x8A},
                              .alert = {0x4A, 0x27, 0x26}};

constexpr Colours lightColours{.canvas = {0xDF, 0xE2, 0xE7},
                               .panel = {0xF4, 0xF5, 0xF7},
                               .raised = {0xFF, 0xFF, 0xFF},
                               .field = {0xFF, 0xFF, 0xFF},
                               .hover = {0xE6, 0xE9, 0xEE},
                               .selection = {0xD5, 0xE5, 0xFE},
                               .line = {0xD2, 0xD6, 0xDD},
                               .text = {0x1D, 0x21, 0x29},
                               .dim = {0x62, 0x6A, 0x78},
                               .accent = {0x1F, 0x6F, 0xE5},
                               .knob = {0xFF, 0xFF, 0xFF},
                               .problem = {0xB4, 0x23, 0x18},
                               .alert = {0xFD, 0xE3, 0xE0}};

Theme current = Theme::Dark;

QPalette paletteOf(const Colours& c)
{
    QPalette palette(c.raised, c.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, c.dim.darker(current == Theme::Dark ? 130 : 70));
    }
    palette.setColor(QPalette::Base, c.field);
    palette.setColor(QPalette::AlternateBase, c.raised);
    palette.setColor(QPalette::PlaceholderText, c.dim);
    palette.setColor(QPalette::Highlight, c.selection);
    palette.setColor(QPalette::HighlightedText, c.text);
    return palette;
}

QString styleSheetOf(const Colours& c)
{
    QFile file(":/style.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@canvas", c.canvas}, {"@panel", c.panel},         {"@raised", c.raised}, {"@field", c.field},
        {"@hover", c.hover},   {"@selection", c.selection}, {"@line", c.line},     {"@text", c.text},
        {"@dim", c.dim},       {"@accent", c.accent},       {"@knob", c.knob},     {"@problem", c.problem},
        {"@alert", c.alert}};
    for (const auto& [name, colour] : names)
        sheet.replace(name, colour.name());
    return sheet;
}

/// Fusion, except that the wheel scrolls a panel instead of changing a combo box that passes under the pointer.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override
    {
        return hint == SH_ComboBox_AllowWheelScrolling ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

} // namespace

const Colours& colours()
{
    return current == Theme::Dark ? darkColours : lightColours;
}

void applyTheme(Theme theme)
{
    current = theme;
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(new Style);
    QApplication::setPalette(paletteOf(colours()));
    qApp->setStyleSheet(styleSheetOf(colours()));
    // Last, since a new style brings back the system's own fonts for menus and tables.
    if (QFontDatabase::hasFamily("Inter"))
        QApplication::setFont(QFont("Inter", QApplication::font().pointSize()));
}

} // namespace ocellus::widgets
