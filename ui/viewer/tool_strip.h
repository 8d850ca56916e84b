#pragma once

#include "ui/viewer/image_view.h"

class QMenu;

namespace ocellus {

/// The measuring tools, beside the picture and in a menu. It hands the chosen one to the view.
class ToolStrip : public QWidget {
    Q_OBJECT

public:
    ToolStrip(Workspace& workspace, ImageView& view);

    QMenu* menu() const { return menu_; }

    /// They work only on a flat picture.
    void setAvailable(bool isAvailable);

private:
    QAction* add(const QString& icon, const QString& label, Qt::Key key, const QString& help);

    QMenu* menu_;
    QAction* pan_ = nullptr;
};

} // namespace ocellus
