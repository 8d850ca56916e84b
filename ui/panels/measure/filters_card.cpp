#include "engine/base/text.h"
#include "engine/batch/measurement_setup.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/measure/column_box.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/panels/measure/row_list.h"

#include <QLineEdit>

namespace ocellus::panels {
namespace {

using analysis::ColumnFilter;
using Limit = std::optional<double> ColumnFilter::*;

class FiltersCard : public MeasureCard {
    Q_OBJECT

public:
    FiltersCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Filters"), workspace, previews), column_(new ColumnBox({})),
          chart_(new Chart(tr("Histogram of the filtered column"), 110)), list_(new RowList(tr("Remove filter %1")))
    {
        addRow(tr("Filter by"), column_);
        chart_->setCursor(Qt::SplitHCursor);
        chart_->setToolTip(tr("Drag from either side. Objects outside the range are excluded."));
        add(chart_);
        min_ = addField(tr("Min"), std::bind_front(&FiltersCard::typeLimit, this, &ColumnFilter::min));
        max_ = addField(tr("Max"), std::bind_front(&FiltersCard::typeLimit, this, &ColumnFilter::max));
        add(list_);
        connect(column_, &QComboBox::activated, this, &FiltersCard::refresh);
        connect(chart_, &Chart::pressed, this, [this, &workspace](double value) {
            const double middle =
                (filter().min.value_or(histogram_.start) + filter().max.value_or(histogram_.end())) / 2;
            dragged_ = value < middle ? &ColumnFilter::min : &ColumnFilter::max;
            workspace.beginUndoGroup();
            dragLimit(value);
        });
        connect(chart_, &Chart::dragged, this, &FiltersCard::dragLimit);
        connect(chart_, &Chart::released, &workspace, &model::Workspace::endUndoGroup);
        connect(list_, &RowList::removeRequested, this, [&workspace](int index) {
            workspace.changeMeasurement(tr("removing a filter"), [index](analysis::MeasurementSettings& settings) {
                settings.filters.erase(settings.filters.begin() + index);
            });
        });
    }

    bool applies() const override { return shown() && shown()->detections.tracked(); }

    void refresh() override
    {
        // The histogram includes what the filters exclude, so that it stands still during a drag.
        analysis::MeasurementSettings settings = workspace().measurementSettings();
        const std::vector<ColumnFilter> filters = std::exchange(settings.filters, {});
        const FrameResult all = batch::measurerFor(workspace().shownPipeline(), settings)
                                    .measureWithoutTracking(previews().unmeasured()->result);
        const Table& table = *all.detections.tracked();
        const UnitScale scale = UnitScale::of(all);
        const std::vector<analysis::Quantity> quantities = analysis::filterableQuantitiesOf(table);
        const analysis::Quantity& quantity = column_->showColumns(quantities);
        name_ = std::string(quantity.name) + scale.suffix(quantity.dimension);
        histogram_ = analysis::Histogram::of(quantity.valuesIn(table, scale));

        const ColumnFilter own = filter();
        chart_->showBars(
            histogram_,
            [&](int bin) {
                const double middle = histogram_.edge(bin) + histogram_.width / 2;
                return middle >= own.min.value_or(middle) && middle <= own.max.value_or(middle);
            },
            axisTitleOf(quantity, scale));
        setFieldText(*min_, own.min ? QString::number(*own.min) : QString());
        setFieldText(*max_, own.max ? QString::number(*own.max) : QString());
        QStringList items;
        for (const ColumnFilter& any : filters)
            items << describe(any);
        list_->showItems(items);
    }

private:
    QString describe(const ColumnFilter& any) const
    {
        const QString range = (any.min ? QString("%1 ≤ ").arg(*any.min) : QString()) + model::toQt(any.column) +
                              (any.max ? QString(" ≤ %1").arg(*any.max) : QString());
        return any.appliesTo(*shown()) ? range : tr("%1 (no such column)").arg(range);
    }

    ColumnFilter filter() const
    {
        const std::vector<ColumnFilter>& filters = workspace().measurementSettings().filters;
        const auto found = std::ranges::find(filters, name_, &ColumnFilter::column);
        return found == filters.end() ? ColumnFilter{name_} : *found;
    }

    void setFilter(const ColumnFilter& changed)
    {
        workspace().changeMeasurement(tr("changing a filter"), [&](analysis::MeasurementSettings& settings) {
            const auto found = std::ranges::find(settings.filters, name_, &ColumnFilter::column);
            (found == settings.filters.end() ? settings.filters.emplace_back() : *found) = changed;
            std::erase(settings.filters, ColumnFilter{name_});
        });
    }

    /// Dragging a limit off the chart removes it.
    void dragLimit(double value)
    {
        ColumnFilter changed = filter();
        const double rounded = parseNumber(formatSignificant(value, histogram_.width, 2)).value_or(value);
        std::optional<double>& limit = std::invoke(dragged_, changed);
        limit.reset();
        if (value > histogram_.start && value < histogram_.end())
            limit = std::clamp(rounded, changed.min.value_or(-INFINITY), changed.max.value_or(INFINITY));
        setFilter(changed);
    }

    void typeLimit(Limit limit, const std::string& text)
    {
        ColumnFilter changed = filter();
        std::invoke(limit, changed) = parseNumber(text);
        if (!text.empty() && (!(changed.*limit) || hasAmbiguousComma(text)))
            throw Error(ErrorKind::Usage, "{}", tr("Enter a number, such as 12.5").toStdString());
        setFilter(ColumnFilter::parse(changed.text()));
    }

    ColumnBox* column_;
    Chart* chart_;
    QLineEdit *min_ = nullptr, *max_ = nullptr;
    RowList* list_;
    std::string name_; ///< Of the chosen column, with its unit
    analysis::Histogram histogram_;
    Limit dragged_ = &ColumnFilter::min;
};

} // namespace

MeasureCard* makeFiltersCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new FiltersCard(workspace, previews);
}

} // namespace ocellus::panels

#include "filters_card.moc"
