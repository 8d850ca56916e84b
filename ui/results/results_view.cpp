#include "ui/results/results_view.h"

#include "ui/results/number_delegate.h"
#include "ui/style/widgets.h"
#include "ui/workspace/layer_words.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QTableView>

#include <cmath>

namespace ocellus {
namespace {

/// The mean and the standard deviation of `measure`, in pixels.
template <typename Finding, typename Measure>
QString spreadOf(const QString& name, std::span<const Finding> list, Measure measure)
{
    double sum = 0;
    double squares = 0;
    for (const Finding& finding : list) {
        const double value = measure(finding);
        sum += value;
        squares += value * value;
    }
    const auto count = static_cast<double>(list.size());
    const double deviation = std::sqrt(std::max(squares - sum * sum / count, 0.0) / std::max(count - 1, 1.0));
    return ResultsView::tr("%1 %2 ± %3 px").arg(name).arg(sum / count, 0, 'f', 1).arg(deviation, 0, 'f', 1);
}

struct Detail {
    QString operator()(std::span<const Circle> circles) const
    {
        return spreadOf(ResultsView::tr("Diameter"), circles, [](const Circle& circle) { return 2 * circle.radius; });
    }

    QString operator()(std::span<const Line> /*lines*/) const { return ResultsView::tr("x cos θ + y sin θ = rho"); }

    QString operator()(std::span<const Segment> segments) const
    {
        return spreadOf(ResultsView::tr("Length"), segments,
                        [](const Segment& s) { return std::hypot(s.x2 - s.x1, s.y2 - s.y1); });
    }

    QString operator()(std::span<const Keypoint> keypoints) const
    {
        return spreadOf(ResultsView::tr("Size"), keypoints, [](const Keypoint& keypoint) { return keypoint.size; });
    }

    QString operator()(std::span<const Object> /*objects*/) const
    {
        return ResultsView::tr("Inliers are the keypoints that agree on its place.");
    }
};

QString countOf(const FindingList& findings)
{
    return describeCount(layerIn(findings), std::visit(std::ranges::size, findings));
}

} // namespace

ResultsView::ResultsView(Workspace& workspace, EngineBridge& engine)
    : focus_(workspace.focus()), engine_(engine), kinds_(new QComboBox), summary_(makeLabel({}, Role::Title)),
      detail_(makeParagraph({}, Role::Dim)), table_(new QTableView), model_(new FindingsModel(this))
{
    kinds_->setAccessibleName(tr("Kind of finding"));
    summary_->setObjectName("summary");
    table_->setAccessibleName(tr("Findings"));
    table_->setModel(model_);
    table_->setItemDelegate(new NumberDelegate(this));
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->setMouseTracking(true);
    table_->installEventFilter(this);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->sortByColumn(0, Qt::AscendingOrder);
    table_->setSortingEnabled(true);

    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(12, 6, 12, 4);
    heading->setSpacing(3);
    heading->addWidget(kinds_);
    heading->addWidget(summary_);
    heading->addWidget(detail_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 2, 0);
    layout->addLayout(heading);
    layout->addWidget(table_, 1);
    layout->addStretch();

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsView::passSelectionOn);
    connect(table_, &QTableView::entered, this, [this](const QModelIndex& cell) {
        focus_.hover(FindingIndex{model_->layer(), model_->findingIn(cell.row())});
    });
    connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ResultsView::followSelection,
            Qt::QueuedConnection);
    connect(&focus_, &FindingFocus::selectionChanged, this, &ResultsView::followSelection);
    connect(&focus_, &FindingFocus::hoverChanged, this, &ResultsView::followHover);
    connect(kinds_, &QComboBox::activated, this, [this] {
        focus_.clear();
        showChosenKind();
    });
    connect(&engine, &EngineBridge::previewChanged, this, &ResultsView::refresh);
    refresh();
}

bool ResultsView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Leave)
        focus_.hover(std::nullopt);

    // While rows are selected here, Copy means them and not the picture.
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy) ||
        !table_->selectionModel()->hasSelection())
        return false;
    if (event->type() == QEvent::KeyPress)
        QGuiApplication::clipboard()->setText(model_->asText(focus_.selection().indices));
    event->accept();
    return true;
}

void ResultsView::passSelectionOn()
{
    if (isFollowing_)
        return;
    const QScopedValueRollback following(isFollowing_, true);
    focus_.select({model_->layer(), model_->findingsIn(table_->selectionModel()->selection())});
    const std::vector<int>& chosen = focus_.selection().indices;
    if (const std::optional<QPointF> place = chosen.size() == 1 ? model_->placeOf(chosen.front()) : std::nullopt)
        Q_EMIT focus_.revealAsked(*place);
}

void ResultsView::followSelection()
{
    if (isFollowing_)
        return;
    const QScopedValueRollback following(isFollowing_, true);
    const auto& [layer, chosen] = focus_.selection();
    if (!chosen.empty() && layer != model_->layer()) {
        kinds_->setCurrentIndex(static_cast<int>(std::ranges::find(lists_, layer, layerIn) - lists_.begin()));
        showChosenKind();
    }
    table_->selectionModel()->select(model_->selectionOf(chosen), QItemSelectionModel::ClearAndSelect);
    if (!chosen.empty())
        table_->selectionModel()->setCurrentIndex(model_->index(model_->rowOf(chosen.back()), 0),
                                                  QItemSelectionModel::NoUpdate);
}

void ResultsView::followHover()
{
    const std::optional<FindingIndex>& hovered = focus_.hovered();
    const bool isListed = hovered && hovered->layer == model_->layer() && hovered->index < model_->rowCount();
    model_->setHovered(isListed ? std::optional(hovered->index) : std::nullopt);
    if (isListed && !table_->underMouse())
        table_->scrollTo(model_->index(model_->rowOf(hovered->index), 0));
}

void ResultsView::refresh()
{
    lists_.clear();
    if (engine_.preview())
        engine_.preview()->result.findings.forEachList(
            [this](const auto& list) { lists_.emplace_back(std::span(list)); });
    // The choice lasts while the same detectors run. A new set starts on the first that found anything.
    const auto found =
        std::ranges::find_if(lists_, [](const FindingList& list) { return std::visit(std::ranges::size, list) > 0; });
    const int first = found == lists_.end() ? 0 : static_cast<int>(found - lists_.begin());
    const int chosen = kinds_->count() == std::ssize(lists_) ? kinds_->currentIndex() : first;
    kinds_->clear();
    for (const FindingList& list : lists_)
        kinds_->addItem(countOf(list));
    kinds_->setCurrentIndex(chosen);
    kinds_->setVisible(lists_.size() > 1);
    summary_->setVisible(lists_.size() == 1);
    showChosenKind();
}

void ResultsView::showChosenKind()
{
    const FindingList list = lists_.empty() ? FindingList() : lists_[kinds_->currentIndex()];
    model_->setList(engine_.preview(), list);
    // The last heading is the longest, and an equal share of the width would cut it.
    QHeaderView& header = *table_->horizontalHeader();
    const int last = model_->columnCount() - 1;
    header.setSectionResizeMode(QHeaderView::Stretch);
    header.setSectionResizeMode(last, QHeaderView::Fixed);
    header.resizeSection(last, header.sectionSizeHint(last));
    summary_->setText(countOf(list));
    table_->setVisible(model_->rowCount() > 0);
    if (lists_.empty())
        detail_->setText(tr("What a detector finds is listed here: circles, lines, segments, keypoints or objects."));
    else if (model_->rowCount() == 0)
        detail_->setText(tr("Nothing passes. Try looser settings."));
    else
        detail_->setText(std::visit(Detail{}, list));
}

} // namespace ocellus
