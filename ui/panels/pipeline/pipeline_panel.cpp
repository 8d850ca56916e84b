#include "ui/panels/pipeline/pipeline_panel.h"

#include "ui/panels/pipeline/step_card.h"
#include "ui/panels/pipeline/step_picker.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

#include <QAction>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

namespace ocellus::panels {

PipelinePanel::PipelinePanel(model::Workspace& workspace, controllers::PreviewController& previews,
                             controllers::KernelManager& kernels)
    : widgets::Panel("pipeline", tr("Pipeline")), workspace_(workspace), kernels_(kernels),
      add_(new QAction(widgets::lineIcon("add"), tr("&Add a step…"), this)), scroller_(new QScrollArea),
      list_(new QVBoxLayout),
      hint_(widgets::makeWrappedLabel(
          tr("No steps yet. Add a filter or a detector, and the image updates as you change it."), widgets::Role::Dim)),
      dropIndicator_(new QFrame)
{
    add_->setIconText(tr("Add"));
    add_->setShortcut(Qt::CTRL | Qt::Key_K);
    QToolButton* addButton = widgets::makeButton(add_, Qt::ToolButtonTextBesideIcon, tr("Add a step"));
    addToHeader(addButton);
    connect(add_, &QAction::triggered, this, [this, addButton] {
        show();
        connect(new StepPicker(*addButton), &StepPicker::chosen, this, &PipelinePanel::add);
    });

    hint_->setContentsMargins(4, 0, 4, 0);
    list_->setContentsMargins(8, 4, 8, 8);
    list_->setSpacing(8);
    list_->addWidget(hint_);
    list_->addStretch();
    auto* content = new QWidget;
    content->setLayout(list_);
    dropIndicator_->setObjectName("gap");
    dropIndicator_->setParent(content);
    dropIndicator_->hide();
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setWidget(content);
    scroller_->setWidgetResizable(true);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller_->setMinimumWidth(280);
    setWidget(scroller_);

    connect(&workspace, &model::Workspace::stepsRearranged, this, &PipelinePanel::updateCards);
    connect(&workspace, &model::Workspace::stepChanged, this, [this](int index) { cards_.at(index)->showStep(index); });
    connect(&previews, &controllers::PreviewController::previewChanged, this, [this, &previews] {
        // Keep the error if the last good result was only remeasured.
        if (std::exchange(lastUnmeasured_, previews.unmeasured()).lock() != previews.unmeasured() ||
            !previews.unmeasured())
            showProblem({}, {});
        for (StepCard* card : previews.preview() ? cards_ : std::vector<StepCard*>()) {
            card->updateLengthUnit(previews.preview()->result);
            card->showAutomaticValues(previews.preview()->result.detections.automatic);
        }
    });
    connect(&previews, &controllers::PreviewController::previewFailed, this,
            [this](const Error& error) { showProblem(error.step(), error.what()); });
    connect(&previews, &controllers::PreviewController::stepsTimed, this, [this](const std::map<int, double>& times) {
        for (const auto& [index, milliseconds] : times) {
            if (index < std::ssize(cards_))
                cards_[index]->showTime(milliseconds);
        }
    });
    updateCards();
}

void PipelinePanel::add(const OperationInfo& operation)
{
    StepCard* card = cards_.at(workspace_.addStep(operation));
    // Scroll to the card once the layout has placed it.
    QTimer::singleShot(20, card, [this, card] {
        scroller_->ensureVisible(0, card->geometry().bottom());
        scroller_->ensureVisible(0, card->y());
    });
}

void PipelinePanel::updateCards()
{
    std::vector<StepCard*> unused = std::exchange(cards_, {});
    for (const Step& step : workspace_.pipeline()) {
        const auto existing = std::ranges::find(unused, step, &StepCard::step);
        cards_.push_back(existing == unused.end() ? makeCard(static_cast<int>(cards_.size())) : *existing);
        std::erase(unused, cards_.back());
    }
    for (StepCard* card : unused) {
        list_->removeWidget(card);
        card->hide();
        card->deleteLater(); // This call may come from the card's own menu.
    }
    for (int index = 0; index < std::ssize(cards_); ++index) {
        list_->removeWidget(cards_[index]);
        list_->insertWidget(index, cards_[index]);
        cards_[index]->show();
        cards_[index]->showStep(index);
    }
    hint_->setVisible(cards_.empty());
}

StepCard* PipelinePanel::makeCard(int index)
{
    auto* card = new StepCard(workspace_, kernels_, index);
    connect(card, &StepCard::dragged, this, &PipelinePanel::showDropIndicator);
    connect(card, &StepCard::dropped, this, [this, card](QPoint position) {
        dropIndicator_->hide();
        const auto from = static_cast<int>(std::ranges::find(cards_, card) - cards_.begin());
        workspace_.moveStep(from, dropIndexAt(position) - int{dropIndexAt(position) > from});
    });
    return card;
}

int PipelinePanel::dropIndexAt(QPoint position) const
{
    return static_cast<int>(std::ranges::count_if(
        cards_, [&](const StepCard* card) { return card->geometry().center().y() < position.y(); }));
}

void PipelinePanel::showDropIndicator(QPoint position)
{
    const int gap = dropIndexAt(position);
    const int y = gap == 0 ? 0 : cards_[gap - 1]->geometry().bottom() + 3;
    dropIndicator_->setGeometry(cards_.front()->x(), y, cards_.front()->width(), 3);
    dropIndicator_->raise();
    dropIndicator_->show();
    scroller_->ensureVisible(0, position.y(), 0, 24);
}

void PipelinePanel::showProblem(std::optional<int> step, const QString& message)
{
    for (int index = 0; index < std::ssize(cards_); ++index)
        cards_[index]->showProblem(index == step ? message : QString());
}

} // namespace ocellus::panels
