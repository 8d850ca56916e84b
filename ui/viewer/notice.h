#pragma once

#include "ui/style/widgets.h"

#include <QFrame>

namespace ocellus {

/// A strip with a message that can be copied and dismissed. It takes no room while it has none.
class Notice : public QFrame {
    Q_OBJECT

public:
    Notice();

    /// `role` is Role::Notice or Role::Alert. An empty message hides the strip.
    void say(const QString& message, Role role = Role::Alert);

private:
    QLabel* text_;
};

} // namespace ocellus
