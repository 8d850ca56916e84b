#pragma once

#include "engine/base/task_queue.h"
#include "engine/io/camera/camera.h"
#include "ui/model/workspace.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace ocellus::panels {

/// Lists the cameras, and opens one as a source. It searches the network only when its button is pressed.
class CameraDialog : public QDialog {
    Q_OBJECT

public:
    CameraDialog(model::Workspace& workspace, QWidget* parent);

private:
    void search(io::CameraSearch scope);
    void showCameras(const io::CameraList& list, io::CameraSearch scope);
    QString chosenId() const;

    QTreeWidget* list_;
    QPushButton* searchNetwork_;
    QLineEdit* address_;
    QLabel* status_;
    TaskQueue searcher_;
};

} // namespace ocellus::panels
