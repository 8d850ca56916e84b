#pragma once

#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// Hands the annotated picture in view to other programs. It is drawn on a worker, at full size.
class PictureCourier : public QObject {
    Q_OBJECT

public:
    PictureCourier(Workspace& workspace, const EngineBridge& engine, QWidget& window);

    void copy();

    /// As a picture and as a PNG file, if the button is still held when they are ready.
    void drag();

private:
    /// `use` runs on the worker.
    void draw(std::function<void(const QImage&)> use);

    Workspace& workspace_;
    const EngineBridge& engine_;
    Chores painter_{workspace_};
};

} // namespace ocellus
