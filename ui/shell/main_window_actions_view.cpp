// The View menu, and its part of the tool bar.

#include "ui/panels/viewer/viewer_panel.h"
#include "ui/shell/main_window_actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

#include <numbers>

namespace ocellus::shell {
namespace {

constexpr const char* lightThemeKey = "view/light-theme";

} // namespace

void applySavedTheme()
{
    widgets::applyTheme(QSettings().value(lightThemeKey).toBool() ? widgets::Theme::Light : widgets::Theme::Dark);
}

void MainWindowActions::addViewMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    const panels::ViewerPanel* viewer = &targets_.viewer;
    toolBar_->addSeparator();
    QAction* fit = menu->addAction(widgets::lineIcon("fit"), tr("&Fit"), Qt::CTRL | Qt::Key_0, this,
                                   [viewer] { viewer->view().fit(); });
    QAction* actual = menu->addAction(widgets::lineIcon("actual-size"), tr("&Actual size"), Qt::CTRL | Qt::Key_1, this,
                                      [viewer] { viewer->view().showActualSize(); });
    for (QAction* action : {fit, actual}) {
        action->setPriority(QAction::LowPriority);
        addTool(requireFrames(1, action));
    }
    QAction* zoomIn = menu->addAction(tr("Zoom &in"), this, [viewer] { viewer->view().zoomBy(std::numbers::sqrt2); });
    zoomIn->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), Qt::CTRL | Qt::Key_Minus, this,
                    [viewer] { viewer->view().zoomBy(1 / std::numbers::sqrt2); });

    addDisplayActions(*menu);
    addObjectActions(*menu);
    menu->addSeparator();
    addToggle(*menu, tr("&Light theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, [](bool on) {
        QSettings().setValue(lightThemeKey, on);
        applySavedTheme();
    })->setChecked(QSettings().value(lightThemeKey).toBool());
}

void MainWindowActions::addDisplayActions(QMenu& menu)
{
    model::Workspace* workspace = &targets_.workspace;
    const panels::ViewerPanel* viewer = &targets_.viewer;
    menu.addSeparator();
    toolBar_->addSeparator();
    QAction* detections = addToggle(menu, tr("&Detections"), Qt::Key_F, [viewer](bool shows) {
        for (panels::AbstractView* view : viewer->views())
            view->setDetectionsVisible(shows);
    });
    QAction* nearMisses = addToggle(menu, tr("Near &misses"), Qt::Key_N, [workspace](bool on) {
        workspace->changeAppearance([on](Appearance& appearance) { appearance.setShown(nearMissLayer, on); });
    });
    addToggle(menu, tr("Pixel &grid"), Qt::Key_G, [viewer](bool on) {
        viewer->imageView().setGridVisible(on);
    })->setChecked(true);
    QAction* compare =
        addToggle(menu, tr("&Before/after"), Qt::Key_B, [workspace](bool on) { workspace->setComparing(on); });
    QAction* contrast = addToggle(menu, tr("Automatic &contrast"), Qt::Key_A, [workspace](bool on) {
        workspace->changeAppearance(
            [on](Appearance& appearance) { appearance.contrast = on ? Contrast::Stretched : Contrast::Natural; });
    });
    menu.addAction(tr("Next colour ma&p"), Qt::Key_C, this, [workspace] {
        workspace->changeAppearance([](Appearance& appearance) {
            appearance.colours =
                static_cast<ColourMap>((static_cast<std::size_t>(appearance.colours) + 1) % colourMapNames.size());
        });
    });
    detections->setChecked(true);
    detections->setIcon(widgets::lineIcon("detections"));
    compare->setIcon(widgets::lineIcon("original"));
    addTool(requireFrames(1, detections), tr("Draw the detections over the image"));
    addTool(requireFrames(1, compare), tr("Compare with the original image"));

    const auto syncActions = [=] {
        nearMisses->setChecked(workspace->appearance().styleOf(nearMissLayer).isShown);
        contrast->setChecked(workspace->appearance().contrast == Contrast::Stretched);
        compare->setChecked(workspace->viewState().isComparing);
    };
    connect(workspace, &model::Workspace::appearanceChanged, this, syncActions);
    connect(workspace, &model::Workspace::viewStateChanged, this, syncActions);
    syncActions();
}

void MainWindowActions::addObjectActions(QMenu& menu)
{
    panels::ImageView* view = &targets_.viewer.imageView();
    menu.addSeparator();
    toolBar_->addSeparator();
    QAction* pick = addToggle(menu, tr("Pick ob&ject"), Qt::Key_P, [view](bool on) { view->setPicking(on); });
    QAction* matches = addToggle(menu, tr("Ma&tches"), Qt::Key_M, [view](bool on) { view->setMatchesVisible(on); });
    pick->setIcon(widgets::lineIcon("pick"));
    matches->setIcon(widgets::lineIcon("matches"));
    addTool(pick, tr("Drag a box around an object, to find it in every frame"));
    addTool(matches, tr("Show the reference beside the image, with the matching keypoints"));
    connect(view, &panels::ImageView::pickingChanged, pick, &QAction::setChecked);
    const auto enable = [=, this] {
        const controllers::SharedPreview& preview = targets_.controllers.previews.preview();
        pick->setEnabled(preview && !preview->volume);
        matches->setEnabled(preview && !preview->referenceImage.isNull());
    };
    connect(&targets_.controllers.previews, &controllers::PreviewController::previewChanged, this, enable);
    enable();
}

} // namespace ocellus::shell
