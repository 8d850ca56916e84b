#pragma once

#include "ui/controllers/measurement_scan.h"
#include "ui/controllers/preview_controller.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace ocellus::controllers {
class GroupScan;
class RegionScan;
} // namespace ocellus::controllers

namespace ocellus::panels {

/// Base class of the cards (titled groups of controls) in the Measure panel.
class MeasureCard : public QFrame {
    Q_OBJECT

public:
    /// Whether the card has anything to show. If not, the panel hides it and does not refresh it.
    virtual bool applies() const = 0;
    virtual void refresh() = 0;

protected:
    MeasureCard(const QString& heading, model::Workspace& workspace, controllers::PreviewController& previews);

    model::Workspace& workspace() const { return workspace_; }
    controllers::PreviewController& previews() const { return previews_; }

    /// The result in the viewer; null if there is none.
    const FrameResult* shown() const { return previews_.preview() ? &previews_.preview()->result : nullptr; }

    void add(QWidget* widget);
    void addRow(const QString& label, QWidget* control);

    /// Adds a labelled line edit. `apply` receives the entered text; an Error that it throws is shown under the field.
    QLineEdit* addField(const QString& label, const std::function<void(const std::string&)>& apply);

    /// Sets the field's text, unless the user is editing it.
    static void setFieldText(QLineEdit& field, const QString& text);

private:
    model::Workspace& workspace_;
    controllers::PreviewController& previews_;
    QVBoxLayout* rows_;
};

// Each card is defined in its own .cpp file.
MeasureCard* makeRulerCard(model::Workspace& workspace, controllers::PreviewController& previews);
MeasureCard* makeScaleCard(model::Workspace& workspace, controllers::PreviewController& previews);
MeasureCard* makeSizesCard(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::MeasurementScan& measurementScan);
MeasureCard* makeDriftCard(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::MeasurementScan& measurementScan);
MeasureCard* makeCrossingsCard(model::Workspace& workspace, controllers::PreviewController& previews,
                               controllers::MeasurementScan& scan);
MeasureCard* makeGroupsCard(model::Workspace& workspace, controllers::PreviewController& previews,
                            controllers::GroupScan& scan);
MeasureCard* makeIntensityCard(model::Workspace& workspace, controllers::PreviewController& previews,
                               controllers::RegionScan& scan);
MeasureCard* makeFiltersCard(model::Workspace& workspace, controllers::PreviewController& previews);
MeasureCard* makeScatterCard(model::Workspace& workspace, controllers::PreviewController& previews);
MeasureCard* makeScoresCard(model::Workspace& workspace, controllers::PreviewController& previews);
MeasureCard* makeRegionsCard(model::Workspace& workspace, controllers::PreviewController& previews);

} // namespace ocellus::panels
