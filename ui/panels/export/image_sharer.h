#pragma once

#include "ui/controllers/preview_controller.h"

namespace ocellus::panels {

/// Shares the current annotated image by clipboard or drag and drop. Renders it at full size on a worker thread.
class ImageSharer : public QObject {
    Q_OBJECT

public:
    /// `window` owns it, and is the source of drags. With no image in view, copy() and drag() do nothing.
    ImageSharer(model::Workspace& workspace, const controllers::PreviewController& previews, QWidget& window);

    void copy();

    /// Starts a drag with image data and a PNG file, if the mouse button is still down once they are ready.
    void drag();

private:
    /// Renders the image and passes it to `use`, both on the worker thread.
    void draw(std::function<void(const QImage&)> use);

    model::Workspace& workspace_;
    const controllers::PreviewController& previews_;
    model::SerialTaskQueue worker_{workspace_};
};

} // namespace ocellus::panels
