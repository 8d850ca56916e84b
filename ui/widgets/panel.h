#pragma once

#include <QDockWidget>

class QHBoxLayout;
class QSpacerItem;

namespace ocellus::widgets {

/// Dock widget with a flat title bar that can hold controls.
class Panel : public QDockWidget {
public:
    /// `key` is the object name, under which Qt saves the layout. If given, `heading` replaces the title label.
    Panel(const char* key, const QString& title, QWidget* heading = nullptr);

    /// Adds a control at the right of the title bar.
    void addToHeader(QWidget* control);

    /// `content` fills the space between the title and the controls.
    void setHeaderContent(QWidget* content);

private:
    QHBoxLayout* header_;
    QSpacerItem* gap_;
};

} // namespace ocellus::widgets
