#include "ui/panels/viewer/tool_strip.h"

#include "ui/panels/viewer/tools.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

#include <QActionGroup>
#include <QMenu>
#include <QToolButton>
#include <QVBoxLayout>

namespace ocellus::panels {

ToolStrip::ToolStrip(model::Workspace& workspace, ImageView& view) : menu_(new QMenu(tr("&Measure"), this))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(3, 6, 3, 0);
    layout->setSpacing(1);
    auto* group = new QActionGroup(this);
    const auto offer = [&](QAction* action, const std::function<std::unique_ptr<Tool>()>& make) {
        group->addAction(action);
        connect(action, &QAction::triggered, &view, [&view, make] { view.setTool(make()); });
    };
    const auto separate = [&] {
        layout->addSpacing(8);
        menu_->addSeparator();
    };

    pan_ = add("pointer", tr("&Pan and select"), Qt::Key_V, {});
    offer(pan_, [] { return nullptr; });
    offer(add("ruler", tr("R&uler"), Qt::Key_U, tr("Measure a line, see its profile, or set the scale by it")),
          [&workspace] { return makeRulerTool(workspace); });
    offer(add("count-line", tr("Count&ing line"), Qt::Key_I, tr("Draw a line, to count the objects that cross it")),
          [&workspace] { return makeCountingLineTool(workspace); });
    separate();
    const std::array shapes{add("rectangle", tr("&Rectangle"), Qt::Key_R, tr("Draw a rectangular region")),
                            add("ellipse", tr("&Ellipse"), Qt::Key_E, tr("Draw an elliptical region")),
                            add("polygon", tr("Pol&ygon"), Qt::Key_Y, tr("Draw a region corner by corner"))};
    const QAction* exclude =
        add("leave-out", tr("Exc&lude"), Qt::Key_X, tr("New regions are excluded from measurement"));
    for (std::size_t kind = 0; kind < shapes.size(); ++kind) {
        offer(shapes.at(kind), [&workspace, kind, exclude] {
            return makeRegionTool(workspace, static_cast<Region::Kind>(kind),
                                  [exclude] { return exclude->isChecked(); });
        });
    }
    separate();
    offer(add("teach", tr("&Teach by example"), Qt::Key_T, tr("Click a few circles, to find those like them")),
          [&workspace] { return makeTeachingTool(workspace); });
    offer(add("correct", tr("&Correct by hand"), Qt::Key_D, tr("Add, move, resize and delete circles or ellipses")),
          [&workspace] { return makeCorrectionTool(workspace); });
    offer(add("split", tr("&Split and merge"), Qt::Key_J, tr("Split, merge and delete particles")),
          [&workspace] { return makeParticleTool(workspace); });
    layout->addStretch();

    pan_->setChecked(true);
    connect(&view, &ImageView::toolCancelled, pan_, &QAction::trigger);
    setAvailable(false);
}

QAction* ToolStrip::add(const QString& icon, const QString& label, Qt::Key key, const QString& help)
{
    QAction* action = menu_->addAction(widgets::lineIcon(icon), label);
    action->setShortcut(key);
    action->setCheckable(true);
    action->setIconVisibleInMenu(false);
    QToolButton* button = widgets::makeButton(action, Qt::ToolButtonIconOnly, help);
    button->setIconSize({18, 18});
    button->setFocusPolicy(Qt::NoFocus);
    layout()->addWidget(button);
    return action;
}

void ToolStrip::setAvailable(bool isAvailable)
{
    if (!isAvailable && !pan_->isChecked())
        pan_->trigger();
    for (QAction* action : menu_->actions())
        action->setEnabled(isAvailable);
    setVisible(isAvailable);
}

} // namespace ocellus::panels
