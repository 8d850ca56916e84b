#include "ui/controllers/group_scan.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/column_box.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/panels/measure/plot_view.h"
#include "ui/widgets/widgets.h"

#include <QLineEdit>
#include <QPushButton>

namespace ocellus::panels {
namespace {

constexpr int boxesHeight = 170;
constexpr int histogramHeight = 125;

class GroupsCard : public MeasureCard {
    Q_OBJECT

public:
    GroupsCard(model::Workspace& workspace, controllers::PreviewController& previews, controllers::GroupScan& scan)
        : MeasureCard(tr("Groups"), workspace, previews), scan_(scan), byFolder_(new QPushButton),
          column_(new ColumnBox({})), status_(widgets::makeWrappedLabel({}, widgets::Role::Dim)),
          view_(
              new PlotView(tr("Comparison of the groups"), boxesHeight, std::bind_front(&GroupsCard::paintPlots, this)))
    {
        name_ = addField(tr("This source's group"),
                         [&workspace](const std::string& name) { workspace.setGroupOfSource(name); });
        name_->setPlaceholderText(tr("None"));
        add(byFolder_);
        addRow(tr("Compare"), column_);
        add(status_);
        view_->setToolTip(tr("A box spans the quartiles of the objects. Each dot is the mean of one image."));
        add(view_);
        connect(byFolder_, &QPushButton::clicked, this, [this, &workspace] {
            const std::vector<Input> sources = hasGroups() ? std::vector<Input>() : workspace.document().sources;
            workspace.changeMeasurement(tr("changing the groups"), [&](analysis::MeasurementSettings& settings) {
                settings.groups = analysis::groupsByFolder(sources);
            });
        });
        connect(column_, &QComboBox::activated, this, [this, &workspace] {
            workspace.changeMeasurement(
                tr("changing the compared column"),
                [this](analysis::MeasurementSettings& settings) { settings.comparedColumns = {column_->column()}; });
        });
        connect(&scan, &controllers::GroupScan::changed, this, &GroupsCard::showComparison);
    }

    bool applies() const override
    {
        const model::Source* source = workspace().currentSource();
        return source && !source->isCamera() && (workspace().sources().size() > 1 || hasGroups());
    }

    void refresh() override
    {
        const analysis::MeasurementSettings& settings = workspace().measurementSettings();
        setFieldText(*name_,
                     model::toQt(analysis::groupOf(settings.groups, workspace().currentSource()->input().path)));
        byFolder_->setText(hasGroups() ? tr("Clear the groups") : tr("Group by folder"));
        const Table* table = shown() ? shown()->detections.sized() : nullptr;
        column_->setEnabled(table && hasGroups());
        if (table) {
            column_->choose(settings.comparedColumns.empty() ? "" : settings.comparedColumns.front());
            column_->showColumns(analysis::quantitiesOf(*table));
        }
        scan_.setRequested(hasGroups() && tablesOf(workspace().pipeline()).sized());
        showComparison();
    }

protected:
    void hideEvent(QHideEvent* /*event*/) override { scan_.setRequested(false); }

private:
    bool hasGroups() const { return !workspace().measurementSettings().groups.empty(); }

    void showComparison()
    {
        plots_ = hasGroups() ? scan_.plots() : nullptr;
        QStringList lines;
        for (std::size_t i = 0; plots_ && i < plots_->groups.size(); ++i)
            lines << QString("%1: %2").arg(plots_->groups[i].name, model::toQt(plots_->groups[i].objects.formatMeanSd(
                                                                       plots_->unit.toStdString())));
        view_->setFixedHeight(boxesHeight + histogramHeight * static_cast<int>(lines.size()));
        view_->setVisible(!lines.empty());
        view_->update();
        if (!hasGroups())
            lines << tr("Put the sources in groups, such as control and treated, to compare them.");
        else if (!scan_.problem().isEmpty())
            lines << scan_.problem();
        else if (!tablesOf(workspace().pipeline()).sized())
            lines << tr("Add a step that finds objects, such as Particles.");
        else if (!plots_)
            lines << tr("Measuring: %L1 frames so far…").arg(scan_.framesDone());
        status_->setText(lines.join('\n'));
    }

    std::optional<render::PlotFrame> paintPlots(QPainter& painter, const QRectF& box,
                                                const render::PlotColours& colours) const
    {
        const double scale = box.height() / view_->height();
        QRectF part(box.topLeft(), QSizeF(box.width(), scale * boxesHeight));
        plots_->paintBoxes(painter, part, colours);
        for (std::size_t group = 0; group < plots_->groups.size(); ++group) {
            part = {part.bottomLeft(), QSizeF(box.width(), scale * histogramHeight)};
            plots_->paintHistogram(painter, part, group, colours);
        }
        return std::nullopt;
    }

    controllers::GroupScan& scan_;
    QLineEdit* name_ = nullptr;
    QPushButton* byFolder_;
    ColumnBox* column_;
    QLabel* status_;
    PlotView* view_;
    std::shared_ptr<const render::GroupPlots> plots_;
};

} // namespace

MeasureCard* makeGroupsCard(model::Workspace& workspace, controllers::PreviewController& previews,
                            controllers::GroupScan& scan)
{
    return new GroupsCard(workspace, previews, scan);
}

} // namespace ocellus::panels

#include "groups_card.moc"
