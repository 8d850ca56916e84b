#include "ui/panels/results/results_view.h"

#include "engine/base/text.h"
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

/// The mean and deviation of the table's size or scale, unless its schema has something else to say.
QString detailOf(const Table& table, const UnitScale& scale)
{
    const std::vector<analysis::Quantity> quantities = analysis::quantitiesOf(table);
    const auto size =
        std::ranges::find(quantities, table.schema().hasSize() ? Role::Size : Role::Scale, &analysis::Quantity::role);
    if (!table.schema().help.empty() || size == quantities.end())
        return model::translated(table.schema().help);
    std::vector<double> sizes(table.size());
    for (std::size_t row = 0; row < sizes.size(); ++row)
        sizes[row] = size->of(row, scale).value_or(0);
    return model::translated(capitalised(size->name)) + ' ' +
           model::toQt(analysis::BasicStatistics::of(sizes).formatMeanSd(scale.symbol(size->dimension)));
}

QString countOf(const Table& table)
{
    return controllers::describeCount(table.schema(), table.size());
}

} // namespace

ResultsView::ResultsView(model::Workspace& workspace, controllers::PreviewController& previews)
    : workspace_(workspace), selectionModel_(workspace.selectionModel()), previews_(previews), kinds_(new QComboBox),
      summary_(widgets::makeLabel({}, widgets::Role::Title)),
      detail_(widgets::makeWrappedLabel({}, widgets::Role::Dim)), table_(new QTableView),
      model_(new DetectionsModel(this))
{
    kinds_->setAccessibleName(tr("Kind of detection"));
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
    table_->horizontalHeader()->setSortIndicatorShown(false); // The model writes its own, which takes less room.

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
        selectionModel_.hover(render::DetectionIndex{model_->schema(), model_->detectionInRow(cell.row())});
    });
    connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ResultsView::syncSelection,
            Qt::QueuedConnection);
    connect(&selectionModel_, &model::SelectionModel::selectionChanged, this, &ResultsView::syncSelection);
    connect(&selectionModel_, &model::SelectionModel::hoverChanged, this, &ResultsView::syncHover);
    connect(kinds_, &QComboBox::activated, this, [this] {
        selectionModel_.clear();
        showChosenKind();
    });
    connect(&previews, &controllers::PreviewController::previewChanged, this, &ResultsView::refresh);
    refresh();
}

bool ResultsView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Leave)
        selectionModel_.hover(std::nullopt);

    if (const controllers::SharedPreview shown = previews_.preview();
        shown && event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Delete) {
        workspace_.deleteSelection(shown->result);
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
    selectionModel_.select({model_->schema(), model_->detectionsIn(table_->selectionModel()->selection())});
    const std::vector<int>& chosen = selectionModel_.selection().indices;
    if (const std::optional<QPointF> position = chosen.size() == 1 ? model_->positionOf(chosen.front()) : std::nullopt)
        Q_EMIT selectionModel_.revealRequested(*position);
}

void ResultsView::syncSelection()
{
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const auto& [schema, chosen] = selectionModel_.selection();
    if (!chosen.empty() && schema != model_->schema()) {
        kinds_->setCurrentIndex(
            static_cast<int>(previews_.preview()->result.detections.find(*schema) - tables().data()));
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
    const bool isListed = hovered && hovered->schema == model_->schema() && hovered->index < model_->rowCount();
    model_->setHovered(isListed ? std::optional(hovered->index) : std::nullopt);
    if (isListed && !table_->underMouse())
        table_->scrollTo(model_->index(model_->rowOf(hovered->index), 0));
}

std::span<const Table> ResultsView::tables() const
{
    return previews_.preview() ? std::span(previews_.preview()->result.detections.tables) : std::span<const Table>();
}

void ResultsView::refresh()
{
    const std::span<const Table> all = tables();

    // Keep the chosen kind while the same detectors run. Otherwise choose the first kind that has detections.
    const auto found = std::ranges::find_if_not(all, &Table::empty);
    const int first = found == all.end() ? 0 : static_cast<int>(found - all.begin());
    const int chosen = kinds_->count() == std::ssize(all) ? kinds_->currentIndex() : first;
    kinds_->clear();
    for (const Table& table : all)
        kinds_->addItem(countOf(table));
    kinds_->setCurrentIndex(chosen);
    kinds_->setVisible(all.size() > 1);
    summary_->setVisible(all.size() == 1);
    showChosenKind();
    if (!selectionModel_.selection().indices.empty())
        syncSelection();
}

void ResultsView::showChosenKind()
{
    const Table* table = tables().empty() ? nullptr : &tables()[kinds_->currentIndex()];
    model_->setTable(previews_.preview(), table);
    // Make each column wide enough for its header and a long number. The table scrolls if they do not all fit.
    QHeaderView& header = *table_->horizontalHeader();
    for (int column = 0; column < model_->columnCount(); ++column)
        header.resizeSection(column, std::max(header.sectionSizeHint(column),
                                              fontMetrics().horizontalAdvance(
                                                  column == 0 ? QString::number(10 * model_->rowCount()) : "8888.88") +
                                                  8));
    for (int place = 0; const int column : model_->columnsByImportance())
        header.moveSection(header.visualIndex(column), place++);
    summary_->setText(table ? countOf(*table) : QString());
    table_->setVisible(model_->rowCount() > 0);
    if (!table)
        detail_->setText(tr("What a detector finds is listed here."));
    else if (model_->rowCount() == 0)
        detail_->setText(tr("No detections. Try less strict settings."));
    else
        detail_->setText(detailOf(*table, UnitScale::of(previews_.preview()->result)));
}

} // namespace ocellus::panels
