#include "ui/panels/pipeline/step_picker.h"

#include "engine/ops/operation.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/widgets.h"

#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>

namespace ocellus::panels {
namespace {

enum class MatchRank { None, InDescription, InName, StartsName };

/// A match must contain every word of the query, in any order.
MatchRank matchRankOf(const OperationInfo& operation, const QString& query)
{
    const QString names = model::translated(operation.label) + " " + model::toQt(operation.name);
    QString description = names + " " + model::translated(operation.summary);
    for (const Setting& setting : operation.settings) {
        description += " " + model::translated(setting.help);
        for (const std::string_view option : setting.options)
            description += " " + model::toQt(option);
    }
    const auto isIn = [words = query.split(' ', Qt::SkipEmptyParts)](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    if (isIn(names))
        return names.startsWith(query.trimmed(), Qt::CaseInsensitive) ? MatchRank::StartsName : MatchRank::InName;
    return isIn(description) ? MatchRank::InDescription : MatchRank::None;
}

} // namespace

StepPicker::StepPicker(QWidget& anchor)
    : QFrame(anchor.window(), Qt::Popup), search_(new QLineEdit), list_(new QListWidget),
      summary_(widgets::makeWrappedLabel({}, widgets::Role::Dim))
{
    setAttribute(Qt::WA_DeleteOnClose);
    search_->setAccessibleName(tr("Search the steps"));
    search_->setPlaceholderText(tr("Search, e.g. blur, edges or Hough"));
    search_->addAction(widgets::lineIcon("search"), QLineEdit::LeadingPosition);
    list_->setAccessibleName(tr("Steps to add"));
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    summary_->setAlignment(Qt::AlignTop);
    summary_->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search_);
    layout->addWidget(list_, 1);
    layout->addWidget(summary_);

    connect(search_, &QLineEdit::textChanged, this, &StepPicker::fill);
    connect(search_, &QLineEdit::returnPressed, this, &StepPicker::choose);
    connect(list_, &QListWidget::currentRowChanged, this, &StepPicker::describeCurrent);
    connect(list_, &QListWidget::itemEntered, list_, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    connect(list_, &QListWidget::itemClicked, this, &StepPicker::choose);
    fill();

    const QRect available = anchor.screen()->availableGeometry();
    QRect popupRect(anchor.mapToGlobal(anchor.rect().bottomLeft()), QSize(340, 560).boundedTo(available.size()));
    popupRect.translate(std::min(0, available.right() - popupRect.right()),
                        std::min(0, available.bottom() - popupRect.bottom()));
    setGeometry(popupRect);
    show();
    search_->setFocus();
}

void StepPicker::fill()
{
    using Kind = OperationInfo::Role;
    list_->clear();
    QListWidgetItem* best = nullptr;
    MatchRank bestRank = MatchRank::None;
    for (const auto& [role, heading] :
         {std::pair(Kind::Filter, tr("Filters")), std::pair(Kind::Detector, tr("Detectors")),
          std::pair(Kind::Volume, tr("Stacks"))}) {
        bool hasHeading = false;
        for (const OperationInfo* operation : ops::catalogue()) {
            const MatchRank rank = operation->role == role ? matchRankOf(*operation, search_->text()) : MatchRank::None;
            if (rank == MatchRank::None)
                continue;
            if (!std::exchange(hasHeading, true))
                (new QListWidgetItem(heading, list_))->setFlags(Qt::NoItemFlags);
            auto* item = new QListWidgetItem(model::translated(operation->label), list_);
            item->setData(Qt::UserRole, model::toQt(operation->name));
            if (rank > bestRank) {
                bestRank = rank;
                best = item;
            }
        }
    }
    list_->setCurrentItem(best);
    describeCurrent();
}

const OperationInfo* StepPicker::current() const
{
    const QString name = list_->currentIndex().data(Qt::UserRole).toString();
    return name.isEmpty() ? nullptr : &findOperation(ops::catalogue(), name.toStdString());
}

void StepPicker::describeCurrent()
{
    if (current())
        summary_->setText(model::translated(current()->summary));
    else
        summary_->setText(list_->count() == 0 ? tr("No matching steps.") : QString());
}

void StepPicker::choose()
{
    if (const OperationInfo* operation = current(); operation && isVisible()) {
        close();
        Q_EMIT chosen(*operation);
    }
}

void StepPicker::keyPressEvent(QKeyEvent* event)
{
    // The search field keeps the focus; keys that it ignores arrive here.
    const int direction = widgets::arrowDirection(*event).y();
    for (int row = list_->currentRow() + direction; direction != 0 && list_->item(row); row += direction) {
        if (list_->item(row)->flags() != Qt::NoItemFlags) {
            list_->setCurrentRow(row);
            return;
        }
    }
    QFrame::keyPressEvent(event);
}

} // namespace ocellus::panels
