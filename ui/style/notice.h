#pragma once

#include "ui/style/widgets.h"

#include <QFrame>

class QListWidget;
class QHBoxLayout;
class QPushButton;

namespace ocellus {

/// A strip with a message that can be copied and dismissed. It takes no room while it has none.
class Notice : public QFrame {
    Q_OBJECT

public:
    Notice();

    /// `role` is Role::Notice or Role::Alert. An empty message hides the strip.
    void showMessage(const QString& message, Role role = Role::Alert);

    /// Adds a line to a list under the message. The next message starts with an empty one.
    void addDetail(const QString& line);
    int detailCount() const;

    /// Changes the message, and keeps the list.
    void updateMessage(const QString& message);

    /// Adds a button, which stays through all later messages.
    QPushButton* addButton(const QString& label);

private:
    QLabel* text_;
    QListWidget* details_;
    QHBoxLayout* buttons_;
};

} // namespace ocellus
