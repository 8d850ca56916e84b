#include "ui/panels/results/results_view.h"

#include "ui/controllers/layer_labels.h"
#include "ui/panels/results/number_delegate.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QTableView>

#include "engine/analysis/statistics.h"
#include "ui/model/qt_support.h"

namespace ocellus::panels {
namespace {

QString detailOf(const FrameResult& result, Layer kind, int count)
{
    if (kind == Layer::Lines)
        return ResultsView::tr("x cos θ + y sin θ = rho");
    if (kind == Layer::Objects)
        return ResultsView::tr("Inliers are the keypoint matches that agree on the object's position.");
    const analysis::Quantity& size =
        kind == Layer::Keypoints ? *analysis::findQuantity(kind, "size") : analysis::sizeQuantityOf(kind);
    const UnitScale scale = UnitScale::of(result);
    std::vector<double> sizes(count);
    for (int i = 0; i < count; ++i)
        sizes[i] = size.of(result, i, scale).value_or(0);
    const QString unlessKeypoints =
        kind == Layer::Circles ? ResultsView::tr("Diameter %1") : ResultsView::tr("Length %1");
    return (kind == Layer::Keypoints ? ResultsView::tr("Size %1") : unlessKeypoints)
        .arg(model::toQt(analysis::BasicStatistics::of(sizes).formatMeanSd(scale.symbol(Dimension::Length))));
}

QString countOf(const DetectionList& detections)
{
    return controllers::describeCount(layerIn(detections), std::visit(std::ranges::size, detections));
}

} // namespace

ResultsView::ResultsView(model::Workspace& workspace, controllers::EngineBridge& engine)
    : workspace_(workspace), selectionModel_(workspace.selectionModel()), engine_(engine), kinds_(new QComboBox),
      summary_(widgets::makeLabel({}, widgets::Role::Title)),
      detail_(widgets::makeWrappedLabel({}, widgets::Role::Dim)), table_(new QTableView),
      model_(new DetectionsModel(this))
{
    kinds_->setAccessibleName(tr("Kind of finding"));
    summary_->setObjectName("summary");
    table_->setAccessibleName(tr("Detections"));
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
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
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

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsView::publishSelection);
    connect(table_, &QTableView::entered, this, [this](const QModelIndex& cell) {
        selectionModel_.hover(render::DetectionIndex{model_->layer(), model_->detectionInRow(cell.row())});
    });
    connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ResultsView::syncSelection,
            Qt::QueuedConnection);
    connect(&selectionModel_, &model::SelectionModel::selectionChanged, this, &ResultsView::syncSelection);
    connect(&selectionModel_, &model::SelectionModel::hoverChanged, this, &ResultsView::syncHover);
    connect(kinds_, &QComboBox::activated, this, [this] {
        selectionModel_.clear();
        showChosenKind();
    });
    connect(&engine, &controllers::EngineBridge::previewChanged, this, &ResultsView::refresh);
    refresh();
}

bool ResultsView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Leave)
        selectionModel_.hover(std::nullopt);

    if (const controllers::SharedPreview shown = engine_.preview();
        shown && event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Delete) {
        workspace_.deleteSelectedCircles(shown->result);
        return true;
    }

    // While rows are selected, Copy copies them instead of the image.
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy) ||
        !table_->selectionModel()->hasSelection())
        return false;
    if (event->type() == QEvent::KeyPress)
        QGuiApplication::clipboard()->setText(model_->asText(selectionModel_.selection().indices));
    event->accept();
    return true;
}

void ResultsView::publishSelection()
{
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    selectionModel_.select({model_->layer(), model_->detectionsIn(table_->selectionModel()->selection())});
    const std::vector<int>& chosen = selectionModel_.selection().indices;
    if (const std::optional<QPointF> position = chosen.size() == 1 ? model_->positionOf(chosen.front()) : std::nullopt)
        Q_EMIT selectionModel_.revealRequested(*position);
}

void ResultsView::syncSelection()
{
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const auto& [layer, chosen] = selectionModel_.selection();
    if (!chosen.empty() && layer != model_->layer()) {
        kinds_->setCurrentIndex(static_cast<int>(std::ranges::find(lists_, layer, layerIn) - lists_.begin()));
        showChosenKind();
    }
    table_->selectionModel()->select(model_->selectionOf(chosen), QItemSelectionModel::ClearAndSelect);
    if (!chosen.empty())
        table_->selectionModel()->setCurrentIndex(model_->index(model_->rowOf(chosen.back()), 0),
                                                  QItemSelectionModel::NoUpdate);
}

void ResultsView::syncHover()
{
    const std::optional<render::DetectionIndex>& hovered = selectionModel_.hovered();
    const bool isListed = hovered && hovered->layer == model_->layer() && hovered->index < model_->rowCount();
    model_->setHovered(isListed ? std::optional(hovered->index) : std::nullopt);
    if (isListed && !table_->underMouse())
        table_->scrollTo(model_->index(model_->rowOf(hovered->index), 0));
}

void ResultsView::refresh()
{
    lists_.clear();
    if (engine_.preview())
        engine_.preview()->result.detections.forEachList(
            [this](const auto& list) { lists_.emplace_back(std::span(list)); });
    // Keep the chosen kind while the same detectors run. Otherwise choose the first kind that has detections.
    const auto found =
        std::ranges::find_if(lists_, [](const DetectionList& list) { return std::visit(std::ranges::size, list) > 0; });
    const int first = found == lists_.end() ? 0 : static_cast<int>(found - lists_.begin());
    const int chosen = kinds_->count() == std::ssize(lists_) ? kinds_->currentIndex() : first;
    kinds_->clear();
    for (const DetectionList& list : lists_)
        kinds_->addItem(countOf(list));
    kinds_->setCurrentIndex(chosen);
    kinds_->setVisible(lists_.size() > 1);
    summary_->setVisible(lists_.size() == 1);
    showChosenKind();
    if (!selectionModel_.selection().indices.empty())
        syncSelection();
}

void ResultsView::showChosenKind()
{
    const DetectionList list = lists_.empty() ? DetectionList() : lists_[kinds_->currentIndex()];
    model_->setList(engine_.preview(), list);
    // Make each column wide enough for its header and a long number. The table scrolls if they do not all fit.
    QHeaderView& header = *table_->horizontalHeader();
    for (int column = 0; column < model_->columnCount(); ++column)
        header.resizeSection(column, std::max(header.sectionSizeHint(column),
                                              fontMetrics().horizontalAdvance(
                                                  column == 0 ? QString::number(10 * model_->rowCount()) : "8888.88") +
                                                  8));
    summary_->setText(countOf(list));
    table_->setVisible(model_->rowCount() > 0);
    if (lists_.empty())
        detail_->setText(tr("What a detector finds is listed here: circles, lines, segments, keypoints or objects."));
    else if (model_->rowCount() == 0)
        detail_->setText(tr("No detections. Try less strict settings."));
    else
        detail_->setText(detailOf(engine_.preview()->result, model_->layer(), model_->rowCount()));
}

} // namespace ocellus::panels
