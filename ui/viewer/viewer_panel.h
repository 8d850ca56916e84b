#pragma once

#include "ui/viewer/image_view.h"
#include "ui/workspace/playback.h"

class QStackedWidget;
class QMenu;
class QPushButton;
class QVBoxLayout;

namespace ocellus {

class Notice;
class ToolStrip;
class VolumeViewer;

/// The middle of the window: the picture, the volume or the welcome, the player, and what has gone wrong.
class ViewerPanel : public QWidget {
    Q_OBJECT

public:
    ViewerPanel(Workspace& workspace, EngineBridge& engine, Playback& playback);

    /// The one that shows, or that would.
    AbstractView& view() const;
    std::array<AbstractView*, 2> views() const;
    ImageView& imageView() const { return *view_; }
    QMenu* toolMenu() const;

    /// A strip above the picture.
    Notice* addNotice();

private:
    void showSource();
    void addPickingNotice();
    void addShownStepNotice();
    void addKernelConsentNotice(KernelManager& kernels);
    void findSource();
    void showPreview(const SharedPreview& preview);
    Notice* addListNotice(EngineBridge& engine, void (EngineBridge::*signal)(const QString&), const QString& heading);
    void showProblem(const QString& message);

    Workspace& workspace_;
    ImageView* view_;
    VolumeViewer* volume_;
    ToolStrip* tools_;
    QStackedWidget* pages_;
    QVBoxLayout* notices_;
    Notice* deviceNotice_;
    Notice* sourceNotice_;
    QPushButton* find_;
};

} // namespace ocellus
