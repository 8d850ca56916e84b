#pragma once

#include "ui/model/workspace.h"

#include <QFrame>

class QToolButton;

namespace ocellus::panels {

/// Start page of an empty window: a hint to drop files, and a button for each sample.
class WelcomePage : public QFrame {
    Q_OBJECT

public:
    explicit WelcomePage(model::Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::vector<std::pair<QToolButton*, const samples::Sample*>> cards_;
    bool hasThumbnails_ = false;
    TaskQueue painter_;
};

} // namespace ocellus::panels
