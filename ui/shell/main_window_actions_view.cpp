// The View menu, and its part of the tool bar.

#include "ui/shell/main_window_actions.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/viewer/viewer_panel.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

#include <numbers>

namespace ocellus {
namespace {

constexpr const char* lightThemeKey = "view/light-theme";

} // namespace

void applyChosenTheme()
{
    applyTheme(QSettings().value(lightThemeKey).toBool() ? Theme::Light : Theme::Dark);
}

void MainWindowActions::addViewMenu()
{
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    const ViewerPanel* viewer = &to_.viewer;
    tools_->addSeparator();
    QAction* fit =
        menu->addAction(lineIcon("fit"), tr("&Fit"), Qt::CTRL | Qt::Key_0, this, [viewer] { viewer->view().fit(); });
    QAction* actual = menu->addAction(lineIcon("actual-size"), tr("&Actual size"), Qt::CTRL | Qt::Key_1, this,
                                      [viewer] { viewer->view().showActualSize(); });
    for (QAction* action : {fit, actual}) {
        action->setPriority(QAction::LowPriority);
        addTool(needingFrames(1, action));
    }
    QAction* zoomIn = menu->addAction(tr("Zoom &in"), this, [viewer] { viewer->view().zoomBy(std::numbers::sqrt2); });
    zoomIn->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), Qt::CTRL | Qt::Key_Minus, this,
                    [viewer] { viewer->view().zoomBy(1 / std::numbers::sqrt2); });

    addDisplayCommands(*menu);
    addObjectCommands(*menu);
    menu->addSeparator();
    addToggle(*menu, tr("&Light theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, [](bool on) {
        QSettings().setValue(lightThemeKey, on);
        applyChosenTheme();
    })->setChecked(QSettings().value(lightThemeKey).toBool());
}

void MainWindowActions::addDisplayCommands(QMenu& menu)
{
    Workspace* workspace = &to_.workspace;
    const ViewerPanel* viewer = &to_.viewer;
    menu.addSeparator();
    tools_->addSeparator();
    QAction* findings = addToggle(menu, tr("Fi&ndings"), Qt::Key_F, [viewer](bool shows) {
        for (View* view : viewer->views())
            view->setShowsFindings(shows);
    });
    QAction* nearMisses = addToggle(menu, tr("Near &misses"), Qt::Key_N, [workspace](bool on) {
        workspace->changeAppearance([on](Appearance& appearance) { appearance[Layer::NearMisses].isShown = on; });
    });
    addToggle(menu, tr("Pixel &grid"), Qt::Key_G, [viewer](bool on) {
        viewer->pictureView().setShowsGrid(on);
    })->setChecked(true);
    QAction* compare =
        addToggle(menu, tr("&Before/after"), Qt::Key_B, [workspace](bool on) { workspace->setCompares(on); });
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
    findings->setChecked(true);
    findings->setIcon(lineIcon("findings"));
    compare->setIcon(lineIcon("original"));
    addTool(needingFrames(1, findings), tr("Draw the findings over the picture"));
    addTool(needingFrames(1, compare), tr("Compare with the picture as it was before any step"));

    const auto follow = [=] {
        nearMisses->setChecked(workspace->appearance()[Layer::NearMisses].isShown);
        contrast->setChecked(workspace->appearance().contrast == Contrast::Stretched);
        compare->setChecked(workspace->outlook().compares);
    };
    connect(workspace, &Workspace::appearanceChanged, this, follow);
    connect(workspace, &Workspace::outlookChanged, this, follow);
    follow();
}

void MainWindowActions::addObjectCommands(QMenu& menu)
{
    ImageView* view = &to_.viewer.pictureView();
    menu.addSeparator();
    tools_->addSeparator();
    QAction* pick = addToggle(menu, tr("Pick ob&ject"), Qt::Key_P, [view](bool on) { view->setPicking(on); });
    QAction* matches = addToggle(menu, tr("Ma&tches"), Qt::Key_M, [view](bool on) { view->setShowsMatches(on); });
    pick->setIcon(lineIcon("pick"));
    matches->setIcon(lineIcon("matches"));
    addTool(pick, tr("Drag a box round something, to find it in every frame"));
    addTool(matches, tr("Show the reference beside the picture, with the keypoints that agree"));
    connect(view, &ImageView::pickingChanged, pick, &QAction::setChecked);
    const auto enable = [=, this] {
        const SharedPreview& preview = to_.engine.preview();
        pick->setEnabled(preview && !preview->volume);
        matches->setEnabled(preview && !preview->sought.isNull());
    };
    connect(&to_.engine, &EngineBridge::previewChanged, this, enable);
    enable();
}

} // namespace ocellus
