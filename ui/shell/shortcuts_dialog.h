#pragma once

#include <QDialog>

class QMenuBar;

namespace ocellus::shell {

/// Searchable dialog that lists the menu shortcuts and each panel's keys and mouse gestures. Deletes itself on close.
class ShortcutsDialog : public QDialog {
    Q_OBJECT

public:
    explicit ShortcutsDialog(QMenuBar& menus);
};

} // namespace ocellus::shell
