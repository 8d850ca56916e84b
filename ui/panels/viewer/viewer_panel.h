#pragma once

#include "ui/controllers/playback.h"
#include "ui/panels/viewer/image_view.h"

class QStackedWidget;
class QMenu;
class QPushButton;
class QVBoxLayout;

namespace ocellus {

class Notice;
class ToolStrip;
class VolumeViewer;

/// The main window's central widget: the image view, volume view or welcome page, with playback controls and notices.
class ViewerPanel : public QWidget {
    Q_OBJECT

public:
    ViewerPanel(Workspace& workspace, EngineBridge& engine, Playback& playback);

    /// The current view; the image view while the welcome page is shown.
    AbstractView& view() const;
    std::array<AbstractView*, 2> views() const;
    ImageView& imageView() const { return *view_; }
    QMenu* toolMenu() const;

    /// Adds a message bar above the view.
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
