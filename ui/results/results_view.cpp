#include "ui/results/results_view.h"

#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>

#include <cmath>

namespace ocellus {
namespace {

/// The mean and the standard deviation of `measure`, in pixels.
template <typename Finding, typename Measure>
QString spreadOf(const QString& name, const std::vector<Finding>& list, Measure measure)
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
    QString operator()(const std::vector<Circle>& circles) const
    {
        return spreadOf(ResultsView::tr("Diameter"), circles, [](const Circle& circle) { return 2 * circle.radius; });
    }

    QString operator()(const std::vector<Line>& /*lines*/) const { return ResultsView::tr("x cos θ + y sin θ = rho"); }

    QString operator()(const std::vector<Segment>& segments) const
    {
        return spreadOf(ResultsView::tr("Length"), segments,
                        [](const Segment& s) { return std::hypot(s.x2 - s.x1, s.y2 - s.y1); });
    }

    QString operator()(const std::vector<Keypoint>& keypoints) const
    {
        return spreadOf(ResultsView::tr("Size"), keypoints, [](const Keypoint& keypoint) { return keypoint.size; });
    }

    QString operator()(const std::vector<Object>& /*objects*/) const
    {
        return ResultsView::tr("Inliers are the keypoints that agree on its place.");
    }
};

QString countOf(const FindingList& findings)
{
    return std::visit(
        []<typename Finding>(const std::vector<Finding>& list) {
            return QString("%L1 %2")
                .arg(list.size())
                .arg(toQt(list.size() == 1 ? Schema<Finding>::one : Schema<Finding>::many));
        },
        findings);
}

} // namespace

ResultsView::ResultsView(Workspace& workspace, EngineBridge& engine)
    : engine_(engine), kinds_(new QComboBox), summary_(makeLabel({}, Role::Title)),
      detail_(makeParagraph({}, Role::Dim)), table_(new QTableView), model_(new FindingsModel(this))
{
    kinds_->setAccessibleName(tr("Kind of finding"));
    summary_->setObjectName("summary");
    table_->setAccessibleName(tr("Findings"));
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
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

    const auto highlight = [this, &workspace] {
        Q_EMIT workspace.highlighted(model_->findingsIn(table_->selectionModel()->selectedRows()));
    };
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, highlight);
    connect(model_, &QAbstractItemModel::modelReset, this, highlight);
    connect(kinds_, &QComboBox::activated, this, &ResultsView::showChosenKind);
    connect(&engine, &EngineBridge::previewChanged, this, &ResultsView::refresh);
    refresh();
}

void ResultsView::refresh()
{
    lists_.clear();
    if (engine_.preview())
        engine_.preview()->findings.forEachList([this](const auto& list) { lists_.emplace_back(list); });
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
    model_->setList(list);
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
