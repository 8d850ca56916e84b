#pragma once

#include "ui/panels/viewer/image_view.h"

class QMenu;

namespace ocellus::panels {

/// Toolbar and menu of the measuring tools. It sets the chosen tool on the image view.
class ToolStrip : public QWidget {
    Q_OBJECT

public:
    ToolStrip(model::Workspace& workspace, ImageView& view);

    QMenu* menu() const { return menu_; }

    /// Shows and enables the tools, which work only on 2D images.
    void setAvailable(bool isAvailable);

private:
    QAction* add(const QString& icon, const QString& label, Qt::Key key, const QString& help);

    QMenu* menu_;
    QAction* pan_ = nullptr;
};

} // namespace ocellus::panels
