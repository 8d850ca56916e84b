#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/workspace.h"

class QListWidget;

namespace ocellus {

/// The files and folders that are open.
class SourcesPanel : public Panel {
    Q_OBJECT

public:
    explicit SourcesPanel(Workspace& workspace);

private:
    void refresh();

    Workspace& workspace_;
    QListWidget* list_;
};

} // namespace ocellus
