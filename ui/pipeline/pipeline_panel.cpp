#include "ui/pipeline/pipeline_panel.h"

#include "engine/ops/operation.h"
#include "ui/pipeline/step_card.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QMenu>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

namespace ocellus {

PipelinePanel::PipelinePanel(Workspace& workspace, EngineBridge& engine)
    : Panel(tr("Pipeline")), workspace_(workspace), addMenu_(new QMenu(tr("&Add step"), this)),
      scroller_(new QScrollArea), list_(new QVBoxLayout),
      hint_(makeParagraph(tr("No steps yet. Add a filter or a detector, and the picture follows as you change it."),
                          Role::Dim))
{
    fillAddMenu();
    QToolButton* add = makeIconButton("add", tr("Add a step"));
    add->setText(tr("Add"));
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    add->setMenu(addMenu_);
    addToHeader(add);

    hint_->setContentsMargins(4, 0, 4, 0);
    list_->setContentsMargins(8, 0, 8, 8);
    list_->setSpacing(8);
    list_->addWidget(hint_);
    list_->addStretch();
    auto* content = new QWidget;
    content->setLayout(list_);
    scroller_->setWidget(content);
    scroller_->setWidgetResizable(true);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller_->setMinimumWidth(280);
    setWidget(scroller_);

    connect(&workspace, &Workspace::stepsRearranged, this, &PipelinePanel::rebuild);
    connect(&workspace, &Workspace::stepChanged, this, [this](int index) { cards_.at(index)->refresh(); });
    connect(&engine, &EngineBridge::previewChanged, this, [this] { showProblem({}, {}); });
    connect(&engine, &EngineBridge::previewFailed, this,
            [this](const Error& error) { showProblem(error.step(), error.what()); });
    connect(&engine, &EngineBridge::stepsTimed, this, [this](const std::map<int, double>& times) {
        for (const auto& [index, milliseconds] : times) {
            if (index < std::ssize(cards_))
                cards_[index]->showTime(milliseconds);
        }
    });
    rebuild();
}

void PipelinePanel::fillAddMenu()
{
    addMenu_->setToolTipsVisible(true);
    using Kind = OperationInfo::Role;
    for (const auto& [role, heading] :
         {std::pair(Kind::Filter, tr("Filters")), std::pair(Kind::Detector, tr("Detectors")),
          std::pair(Kind::Volume, tr("Stacks"))}) {
        addMenu_->addAction(heading)->setEnabled(false);
        for (const OperationInfo* operation : catalogue()) {
            if (operation->role != role)
                continue;
            QAction* action = addMenu_->addAction(toQt(operation->label), this, [this, operation] {
                const int index = workspace_.addStep(*operation);
                // Once the layout has made room for the new card.
                QTimer::singleShot(20, cards_[index],
                                   [this, card = cards_[index]] { scroller_->ensureWidgetVisible(card); });
            });
            action->setToolTip(toQt(operation->summary));
        }
        addMenu_->addSeparator();
    }
}

void PipelinePanel::rebuild()
{
    for (StepCard* card : std::exchange(cards_, {})) {
        list_->removeWidget(card);
        card->hide();
        card->deleteLater(); // Its own menu may be what asked for this.
    }
    for (int index = 0; index < std::ssize(workspace_.pipeline()); ++index) {
        list_->insertWidget(index, cards_.emplace_back(new StepCard(workspace_, index)));
        cards_.back()->show();
    }
    hint_->setVisible(cards_.empty());
}

void PipelinePanel::showProblem(std::optional<int> step, const QString& message)
{
    for (int index = 0; index < std::ssize(cards_); ++index)
        cards_[index]->showProblem(index == step ? message : QString());
}

} // namespace ocellus
