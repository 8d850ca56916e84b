#pragma once

#include "ui/widgets/widgets.h"

#include <QFrame>

class QListWidget;
class QHBoxLayout;
class QPushButton;

namespace ocellus::widgets {

/// Message bar with selectable text and a dismiss button. Hidden while it has no message.
class Notice : public QFrame {
    Q_OBJECT

public:
    Notice();

    /// `role` is Role::Notice for information, or Role::Alert for a problem. An empty message hides the bar.
    void showMessage(const QString& message, Role role = Role::Alert);

    /// Adds a line to the list under the message. showMessage() clears that list.
    void addDetail(const QString& line);
    int detailCount() const;

    /// Changes the message, but keeps the details.
    void updateMessage(const QString& message);

    /// Adds a button, which stays for all later messages.
    QPushButton* addButton(const QString& label);

private:
    QLabel* text_;
    QListWidget* details_;
    QHBoxLayout* buttons_;
};

} // namespace ocellus::widgets
