#pragma once

#include <QDockWidget>

class QHBoxLayout;

namespace ocellus {

/// A dock with a flat header that has room for controls.
class Panel : public QDockWidget {
public:
    /// `heading` replaces the title in the header.
    explicit Panel(const QString& title, QWidget* heading = nullptr);

    /// On the right of the header.
    void addToHeader(QWidget* control);

private:
    QHBoxLayout* header_;
};

} // namespace ocellus
