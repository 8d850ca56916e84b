#include "engine/base/text.h"
#include "engine/batch/measurement_setup.h"
#include "ui/controllers/layer_labels.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/measure/column_box.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>

namespace ocellus::panels {
namespace {

class SizesCard : public MeasureCard {
    Q_OBJECT

public:
    SizesCard(model::Workspace& workspace, controllers::PreviewController& previews,
              controllers::MeasurementScan& measurementScan)
        : MeasureCard(tr("Sizes"), workspace, previews), measurementScan_(measurementScan), scope_(new QComboBox),
          column_(new ColumnBox(tr("Summarised column"))), headline_(widgets::makeLabel({}, widgets::Role::Title)),
          count_(widgets::makeWrappedLabel({}, widgets::Role::Dim)), bars_(new Chart(tr("Histogram of sizes"), 150)),
          statisticsTable_(new QWidget), labels_(widgets::makeLabel({}, widgets::Role::Dim)),
          values_(widgets::makeLabel()), plotChoice_(new QComboBox), timeChart_(new Chart(tr("Plot over time"), 130))
    {
        scope_->setAccessibleName(tr("Statistics of"));
        plotChoice_->addItems({tr("Mean over time"), tr("Count over time")});
        plotChoice_->setAccessibleName(tr("Plotted quantity"));
        bars_->setToolTip(tr("Click a bar to select its detections."));
        timeChart_->setToolTip(tr("Click to go to that frame."));
        values_->setAlignment(Qt::AlignRight);
        auto* columns = new QHBoxLayout(statisticsTable_);
        columns->setContentsMargins({});
        columns->addWidget(labels_, 1);
        columns->addWidget(values_);
        auto* choices = new QWidget;
        (new QHBoxLayout(choices))->setContentsMargins({});
        choices->layout()->addWidget(column_);
        choices->layout()->addWidget(scope_);
        for (QWidget* widget : std::initializer_list<QWidget*>{choices, headline_, count_, bars_, statisticsTable_,
                                                               plotChoice_, timeChart_})
            add(widget);

        for (const QComboBox* box : std::initializer_list<QComboBox*>{scope_, column_, plotChoice_})
            connect(box, &QComboBox::activated, this, &SizesCard::refresh);
        connect(bars_, &Chart::pressed, this, [this](double size) {
            const int bin = histogram_.binOf(size);
            chooseBin(bin == chosenBin() ? std::nullopt : std::optional(bin));
        });
        connect(bars_, &Chart::stepped, this, [this](int direction) {
            chooseBin(histogram_.binOf(chosenSize_.value_or(histogram_.start - histogram_.width) +
                                       direction * histogram_.width));
        });
        connect(timeChart_, &Chart::pressed, this, &SizesCard::goTo);
        connect(timeChart_, &Chart::dragged, this, &SizesCard::goTo);
        connect(timeChart_, &Chart::stepped, this,
                [&workspace](int direction) { workspace.showFrame(workspace.frame() + direction); });
        connect(&workspace.selectionModel(), &model::SelectionModel::selectionChanged, this, [this] {
            if (chosenSize_ && this->workspace().selectionModel().selection() != selected_) {
                chosenSize_.reset();
                showBars();
            }
        });
    }

    bool applies() const override { return workspace().currentSource() != nullptr; }

    void refresh() override
    {
        controllers::MeasurementScan& scan = measurementScan_;
        const bool hasSizes = shown() && shown()->detections.sized();
        showScopes();
        const bool spansFrames = scope_->currentIndex() < scope_->count() - 1;
        const bool usesAllFrames = hasSizes && scan.applies() && spansFrames && (scan.measured() || !scan.isRolling());
        scope_->setVisible(hasSizes && scan.applies());
        scan.setRequested(scan.applies() && spansFrames);

        column_->setVisible(hasSizes);
        if (hasSizes) {
            column_->showColumns(analysis::quantitiesOf(*shown()->detections.sized()));
            scan.setColumn(column_->column());
        }

        const std::shared_ptr<const analysis::Population> before = population_;
        population_ = hasSizes ? populationOf(usesAllFrames) : std::make_shared<analysis::Population>();
        if (population_ != before)
            showPopulation();
        const std::size_t frames = population_->frames().size();
        if (!hasSizes)
            count_->setText(tr("Add %1, or teach by example, to see sizes here.")
                                .arg(model::toQt(batch::detectorsThat(&Schema::hasSize))));
        else if (usesAllFrames && !scan.problem().isEmpty())
            count_->setText(scan.problem());
        else if (usesAllFrames && !scan.isComplete())
            count_->setText(tr("Measuring: %1 of %2 frames…").arg(frames).arg(workspace().frameCount()));
        else
            count_->setText(describePopulation());
        showTimeSeries();
    }

protected:
    void hideEvent(QHideEvent* /*event*/) override { measurementScan_.setRequested(false); }

private:
    /// The last choice is the current frame alone. Those before it are all frames, or a camera's most recent ones.
    void showScopes()
    {
        constexpr std::array rollingSeconds{3, 10, 30, 120};
        const bool isRolling = measurementScan_.isRolling();
        if (scope_->count() == 0 || scope_->itemData(0).isValid() != isRolling) {
            scope_->clear();
            for (const int seconds : std::span(rollingSeconds).first(isRolling ? rollingSeconds.size() : 0))
                scope_->addItem(tr("Last %1 s").arg(seconds), seconds);
            if (!isRolling)
                scope_->addItem(tr("All frames"));
            scope_->addItem(tr("This frame"));
            // While a process is being tuned, its trend matters more than the table.
            auto* rows = static_cast<QBoxLayout*>(layout());
            rows->removeWidget(statisticsTable_);
            rows->insertWidget(rows->indexOf(isRolling ? static_cast<QWidget*>(timeChart_) : bars_) + 1,
                               statisticsTable_);
            scope_->setCurrentIndex(std::max(scope_->findData(qlonglong{measurementScan_.rollingSpan().count()}), 0));
        }
        if (scope_->currentData().isValid())
            measurementScan_.setRollingSpan(std::chrono::seconds(scope_->currentData().toInt()));
    }

    std::shared_ptr<const analysis::Population> populationOf(bool usesAllFrames) const
    {
        if (const auto& measured = measurementScan_.measured(); usesAllFrames && measured)
            return {measured, &measured->population};
        const auto population = std::make_shared<analysis::Population>(1, column_->column());
        FrameResult result = *shown();
        result.slice.reset(); // Every slice of a preview has all of a volume's objects.
        if (!usesAllFrames)
            population->add(result);
        return population;
    }

    QString unit() const { return model::toQt(population_->unit()); }

    QString describePopulation() const
    {
        const QString countText = controllers::describeCount(
            *(population_->schema() ? population_->schema() : &shown()->detections.sized()->schema()),
            statistics_.count);
        const std::size_t frames = population_->frames().size();
        if (frames <= 1)
            return (shown()->slice ? tr("%1 in the volume") : tr("%1 in this frame")).arg(countText);
        return population_->isTracked()
                   ? tr("%1, tracked over %2 frames").arg(countText).arg(frames)
                   : tr("%1 in %2 frames. Without tracking, an object is counted in every frame that shows it.")
                         .arg(countText)
                         .arg(frames);
    }

    void showPopulation()
    {
        const std::vector<double> sizes = population_->sizes();
        statistics_ = analysis::Statistics::of(sizes);
        histogram_ = analysis::Histogram::of(sizes);
        plotted_ = analysis::TimeSeries::of(*population_);
        for (QWidget* widget : std::initializer_list<QWidget*>{headline_, bars_, statisticsTable_})
            widget->setVisible(!sizes.empty());
        headline_->setText(model::toQt(statistics_.formatMeanSd(unit().toStdString())));
        QStringList labels;
        QStringList values;
        for (const analysis::SummaryLine& line : analysis::summaryLinesOf(*population_, statistics_)) {
            labels << model::translated(line.label);
            values << model::toQt(line.value);
        }
        labels_->setText(labels.join('\n'));
        values_->setText(values.join('\n'));
        showBars();
    }

    std::optional<int> chosenBin() const
    {
        return chosenSize_ && !histogram_.counts.empty() ? std::optional(histogram_.binOf(*chosenSize_)) : std::nullopt;
    }

    void showBars()
    {
        const std::optional<int> chosen = chosenBin();
        bars_->showBars(
            histogram_, [chosen](int bin) { return bin == chosen.value_or(bin); },
            render::axisTitleOf(model::translated(capitalised(population_->measureName())), unit()));
    }

    void showTimeSeries()
    {
        const bool hasTimeSeries = plotted_.frames.size() > 1 && statistics_.count > 0;
        plotChoice_->setVisible(hasTimeSeries);
        timeChart_->setVisible(hasTimeSeries);
        if (!hasTimeSeries)
            return;
        const bool plotsCount = plotChoice_->currentIndex() == 1;
        QPolygonF values;
        for (const analysis::Population::FrameSummary& summary : plotted_.frames) {
            if (plotsCount || summary.count > 0)
                values << QPointF(plotted_.xOf(summary), plotsCount ? summary.count : summary.meanSize);
        }
        const QRectF spread = values.boundingRect();
        timeChart_->showLine(values,
                             render::PlotAxis::spanning(plotted_.xOf(plotted_.frames.front()),
                                                        plotted_.xOf(plotted_.frames.back()), plotted_.isTimed ? 0 : 1),
                             plotsCount ? render::PlotAxis::round(0, spread.bottom(), 1)
                                        : render::PlotAxis::round(spread.top(), spread.bottom()),
                             plotted_.isTimed ? tr("Time (s)") : tr("Frame"));
        timeChart_->showMarker(plotted_.xOf({shown()->frame.index, shown()->frame.time}));
    }

    void goTo(double x)
    {
        const auto distance = [&](const analysis::Population::FrameSummary& summary) {
            return std::abs(plotted_.xOf(summary) - x);
        };
        if (!plotted_.frames.empty())
            workspace().showFrame(std::ranges::min(plotted_.frames, {}, distance).frame);
    }

    /// Selects the current frame's detections that fall in the bin. A tracked object is binned by its mean size.
    void chooseBin(std::optional<int> bin)
    {
        const FrameResult& result = *shown();
        // The viewer may be showing an earlier step's output, without these detections.
        const Table* table = result.detections.find(*population_->schema());
        const std::vector<analysis::Quantity> quantities =
            table ? analysis::quantitiesOf(*table) : std::vector<analysis::Quantity>();
        const auto quantity = std::ranges::find(quantities, population_->measureName(), &analysis::Quantity::name);
        selected_ = {population_->schema()};
        for (int i = 0; quantity != quantities.end() && i < std::ssize(*table); ++i) {
            const auto track = population_->tracks().find(static_cast<int>(table->number(Role::Track, i).value_or(0)));
            const std::optional<double> value =
                track == population_->tracks().end() ? quantity->of(i, UnitScale::of(result)) : track->second.size();
            if (value && histogram_.binOf(*value) == bin)
                selected_.indices.push_back(i);
        }
        chosenSize_ = bin ? std::optional(histogram_.edge(*bin) + histogram_.width / 2) : std::nullopt;
        workspace().selectionModel().select(selected_);
        showBars();
    }

    controllers::MeasurementScan& measurementScan_;
    QComboBox* scope_;
    ColumnBox* column_;
    QLabel* headline_;
    QLabel* count_;
    Chart* bars_;
    QWidget* statisticsTable_;
    QLabel *labels_, *values_;
    QComboBox* plotChoice_;
    Chart* timeChart_;
    std::shared_ptr<const analysis::Population> population_;
    analysis::Statistics statistics_;
    analysis::Histogram histogram_;
    analysis::TimeSeries plotted_;
    std::optional<double> chosenSize_;
    model::SelectionModel::Selection selected_; ///< The selection made by clicking a bar
};

} // namespace

MeasureCard* makeSizesCard(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::MeasurementScan& measurementScan)
{
    return new SizesCard(workspace, previews, measurementScan);
}

} // namespace ocellus::panels

#include "sizes_card.moc"
