#include "engine/analysis/regions.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QToolButton>

namespace ocellus::panels {
namespace {

class RegionsCard : public MeasureCard {
    Q_OBJECT

public:
    RegionsCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Regions of interest"), workspace, previews),
          hint_(widgets::makeWrappedLabel(tr("The whole image. Draw regions with the tools beside it."),
                                          widgets::Role::Dim)),
          list_(new QWidget), excludeOnEdges_(new QCheckBox(tr("Exclude on edges"))),
          corrections_(widgets::makeLabel({}, widgets::Role::Dim)), clear_(new QPushButton(tr("Clear corrections")))
    {
        (new QVBoxLayout(list_))->setContentsMargins({});
        list_->layout()->setSpacing(0);
        excludeOnEdges_->setToolTip(tr("Excludes objects that cross the edge of the image or of a region"));
        for (QWidget* widget : std::initializer_list<QWidget*>{hint_, list_, excludeOnEdges_, corrections_, clear_})
            add(widget);
        connect(excludeOnEdges_, &QCheckBox::clicked, this, [&workspace](bool on) {
            workspace.changeMeasurement(
                tr("changing Exclude on edges"),
                [on](analysis::MeasurementSettings& measurementSettings) { measurementSettings.excludesOnEdges = on; });
        });
        connect(clear_, &QPushButton::clicked, this, [&workspace] {
            workspace.changeMeasurement(
                tr("clearing the corrections"),
                [](analysis::MeasurementSettings& measurementSettings) { measurementSettings.corrections.clear(); });
        });
    }

    bool applies() const override { return workspace().currentSource() != nullptr; }

    void refresh() override
    {
        const analysis::MeasurementSettings& measurementSettings = workspace().measurementSettings();
        hint_->setVisible(measurementSettings.regions.empty());
        list_->setVisible(!measurementSettings.regions.empty());
        excludeOnEdges_->setChecked(measurementSettings.excludesOnEdges);
        corrections_->setText(tr("Manual corrections: %1").arg(measurementSettings.corrections.size()));
        corrections_->setVisible(!measurementSettings.corrections.empty());
        clear_->setVisible(!measurementSettings.corrections.empty());
        if (std::exchange(listed_, measurementSettings.regions) == measurementSettings.regions)
            return;
        for (QWidget* row : list_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            row->hide();
            row->deleteLater(); // This refresh may have been triggered by the row's own button.
        }
        for (int index = 0; index < std::ssize(listed_); ++index)
            list_->layout()->addWidget(makeRow(index));
    }

private:
    QWidget* makeRow(int index)
    {
        const Region& region = listed_[index];
        const std::array kindNames{tr("Rectangle"), tr("Ellipse"), tr("Polygon")};
        auto* name = new widgets::ElidedLabel;
        name->setFullText(tr("%1 %2×%3")
                              .arg(kindNames.at(static_cast<std::size_t>(region.kind)))
                              .arg(analysis::boundsOf(region).width())
                              .arg(analysis::boundsOf(region).height()));
        auto* exclude = new QCheckBox(tr("Exclude"));
        exclude->setAccessibleName(tr("Exclude region %1").arg(index + 1));
        exclude->setChecked(region.isExcluded);
        QToolButton* remove = widgets::makeIconButton("close", tr("Remove region %1").arg(index + 1));
        connect(exclude, &QCheckBox::clicked, this, [this, index](bool on) {
            workspace().changeMeasurement(tr("changing a region"),
                                          [=](analysis::MeasurementSettings& measurementSettings) {
                                              measurementSettings.regions.at(index).isExcluded = on;
                                          });
        });
        connect(remove, &QToolButton::clicked, this, [this, index] {
            workspace().changeMeasurement(
                tr("removing a region"), [=](analysis::MeasurementSettings& measurementSettings) {
                    measurementSettings.regions.erase(measurementSettings.regions.begin() + index);
                });
        });

        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(name, 1);
        layout->addWidget(exclude);
        layout->addWidget(remove);
        return row;
    }

    QLabel* hint_;
    QWidget* list_;
    QCheckBox* excludeOnEdges_;
    QLabel* corrections_;
    QPushButton* clear_;
    std::vector<Region> listed_;
};

} // namespace

MeasureCard* makeRegionsCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new RegionsCard(workspace, previews);
}

} // namespace ocellus::panels

#include "regions_card.moc"
