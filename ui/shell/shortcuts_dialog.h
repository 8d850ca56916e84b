#pragma once

#include <QDialog>

class QMenuBar;

namespace ocellus {

/// Every key of the menus, and what keys and the mouse do in each panel. It deletes itself.
class ShortcutsDialog : public QDialog {
    Q_OBJECT

public:
    explicit ShortcutsDialog(QMenuBar& menus);
};

} // namespace ocellus
