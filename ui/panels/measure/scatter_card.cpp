#include "ui/panels/measure/column_box.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/panels/measure/plot_view.h"

namespace ocellus::panels {
namespace {

class ScatterCard : public MeasureCard {
    Q_OBJECT

public:
    ScatterCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Scatter plot"), workspace, previews), xColumn_(new ColumnBox({})),
          yColumn_(new ColumnBox({})),
          view_(new PlotView(tr("Scatter plot"), 210, std::bind_front(&ScatterCard::paintPlot, this)))
    {
        addRow(tr("X axis"), xColumn_);
        addRow(tr("Y axis"), yColumn_);
        view_->setCursor(Qt::CrossCursor);
        view_->setToolTip(tr("Click a point, or drag a box around several, to select those objects."));
        add(view_);
        for (const ColumnBox* box : {xColumn_, yColumn_})
            connect(box, &QComboBox::activated, this, &ScatterCard::refresh);
        connect(view_, &PlotView::picked, this, &ScatterCard::pick);
        connect(&workspace.selectionModel(), &model::SelectionModel::selectionChanged, view_,
                qOverload<>(&QWidget::update));
    }

    bool applies() const override
    {
        return shown() && shown()->detections.tracked() && shown()->detections.tracked()->size() > 1;
    }

    void refresh() override
    {
        const Table& table = *shown()->detections.tracked();
        const UnitScale scale = UnitScale::of(*shown());
        const std::vector<analysis::Quantity> quantities = analysis::quantitiesOf(table);
        const analysis::Quantity& x = xColumn_->showColumns(quantities);
        const analysis::Quantity& y =
            yColumn_->showColumns(quantities, table.find(Role::ChannelMean) ? Role::ChannelMean : Role::Score);
        titles_ = {axisTitleOf(x, scale), axisTitleOf(y, scale)};
        schema_ = &table.schema();
        points_.clear();
        rows_.clear();
        for (int row = 0; row < std::ssize(table); ++row) {
            if (const auto [across, up] = std::pair(x.of(row, scale), y.of(row, scale)); across && up) {
                points_ << QPointF(*across, *up);
                rows_.push_back(row);
            }
        }
        view_->update();
    }

private:
    std::optional<render::PlotFrame> paintPlot(QPainter& painter, const QRectF& box,
                                               const render::PlotColours& colours) const
    {
        const QRectF spread = points_.boundingRect();
        render::Plot plot(painter, box, render::PlotAxis::round(spread.left(), spread.right()), titles_.first,
                          render::PlotAxis::round(spread.top(), spread.bottom()), titles_.second, colours);
        constexpr qsizetype many = 300;
        plot.paintDots(points_, colours.data, points_.size() > many ? 2 : 3.5);
        const auto& [schema, indices] = workspace().selectionModel().selection();
        QPolygonF selected;
        for (const int row : schema == schema_ ? indices : std::vector<int>()) {
            if (const auto found = std::ranges::lower_bound(rows_, row); found != rows_.end() && *found == row)
                selected << points_[found - rows_.begin()];
        }
        plot.paintDots(selected, colours.ink, 4.5);
        return plot.frame();
    }

    void pick(const QRectF& values)
    {
        model::SelectionModel::Selection selection{schema_};
        for (int i = 0; i < points_.size(); ++i) {
            if (values.contains(points_[i]))
                selection.indices.push_back(rows_[i]);
        }
        workspace().selectionModel().select(selection);
    }

    ColumnBox *xColumn_, *yColumn_;
    PlotView* view_;
    const Schema* schema_ = nullptr;
    std::pair<QString, QString> titles_;
    QPolygonF points_;
    std::vector<int> rows_; ///< Of each point, ascending
};

} // namespace

MeasureCard* makeScatterCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new ScatterCard(workspace, previews);
}

} // namespace ocellus::panels

#include "scatter_card.moc"
