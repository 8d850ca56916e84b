#pragma once

#include "ui/controllers/export_controller.h"
#include "ui/controllers/object_scan.h"
#include "ui/controllers/playback.h"
#include "ui/controllers/preview_controller.h"
#include "ui/panels/viewer/image_view.h"

class QStackedWidget;
class QMenu;
class QPushButton;
class QVBoxLayout;

namespace ocellus::widgets {
class Notice;
}

namespace ocellus::panels {

class ToolStrip;
class VolumeViewer;

/// The main window's central widget: the image view, volume view or welcome page, with playback controls and notices.
class ViewerPanel : public QWidget {
    Q_OBJECT

public:
    ViewerPanel(model::Workspace& workspace, controllers::DeviceController& devices,
                controllers::PreviewController& previews, controllers::ExportController& exports,
                controllers::KernelManager& kernels, controllers::ObjectScan& objectScan,
                controllers::Playback& playback);

    /// The current view; the image view while the welcome page is shown.
    AbstractView& view() const;
    std::array<AbstractView*, 2> views() const;
    ImageView& imageView() const { return *view_; }
    QMenu* toolMenu() const;

    /// Adds a message bar above the view.
    widgets::Notice* addNotice();

    /// Adds a row of controls below the view.
    void addBar(QWidget* bar);

private:
    void showSource();
    void addPickingNotice();
    void addShownStepNotice();
    void addKernelConsentNotice(controllers::KernelManager& kernels);
    void findSource();
    void showPreview(const controllers::SharedPreview& preview);
    template <typename Sender>
    widgets::Notice* addListNotice(Sender& sender, void (Sender::*signal)(const QString&), const QString& heading);
    void showProblem(const QString& message);

    model::Workspace& workspace_;
    ImageView* view_;
    VolumeViewer* volume_;
    ToolStrip* tools_;
    QStackedWidget* pages_;
    QVBoxLayout* notices_;
    widgets::Notice* deviceNotice_;
    widgets::Notice* sourceNotice_;
    QPushButton* find_;
};

} // namespace ocellus::panels
