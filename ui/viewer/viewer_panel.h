#pragma once

#include "ui/viewer/image_view.h"
#include "ui/workspace/playback.h"

class QStackedWidget;

namespace ocellus {

class Notice;

/// The middle of the window: the picture or the welcome, the player, and what has gone wrong.
class ViewerPanel : public QWidget {
    Q_OBJECT

public:
    ViewerPanel(Workspace& workspace, EngineBridge& engine, Playback& playback);

    ImageView& view() const { return *view_; }

private:
    void showSource();
    void showProblem(const QString& message);

    Workspace& workspace_;
    ImageView* view_;
    QStackedWidget* pages_;
    Notice* deviceNotice_;
    Notice* sourceNotice_;
};

} // namespace ocellus
