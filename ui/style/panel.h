#pragma once

#include <QDockWidget>

class QHBoxLayout;
class QSpacerItem;

namespace ocellus {

/// A dock with a flat header that has room for controls.
class Panel : public QDockWidget {
public:
    /// The layout is stored under `key`. `heading` replaces the title in the header.
    Panel(const char* key, const QString& title, QWidget* heading = nullptr);

    /// On the right of the header.
    void addToHeader(QWidget* control);

    /// It takes the room between the title and those controls.
    void setHeaderContent(QWidget* content);

private:
    QHBoxLayout* header_;
    QSpacerItem* gap_;
};

} // namespace ocellus
