#pragma once

#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// Hands the annotated picture in view to other programs. It is drawn on a worker, at full size.
class ImageSharer : public QObject {
    Q_OBJECT

public:
    ImageSharer(Workspace& workspace, const EngineBridge& engine, QWidget& window);

    void copy();

    /// As a picture and as a PNG file, if the button is still held when they are ready.
    void drag();

private:
    /// `use` runs on the worker.
    void draw(std::function<void(const QImage&)> use);

    Workspace& workspace_;
    const EngineBridge& engine_;
    SerialTaskQueue worker_{workspace_};
};

} // namespace ocellus
