#pragma once

#include "ui/controllers/engine_bridge.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace ocellus {

/// Base class of the cards (titled groups of controls) in the Measure panel.
class MeasureCard : public QFrame {
    Q_OBJECT

public:
    /// Whether the card has anything to show. If not, the panel hides it and does not refresh it.
    virtual bool applies() const = 0;
    virtual void refresh() = 0;

protected:
    MeasureCard(const QString& heading, Workspace& workspace, EngineBridge& engine);

    Workspace& workspace() const { return workspace_; }
    EngineBridge& engine() const { return engine_; }

    /// The result in the viewer; null if there is none.
    const FrameResult* shown() const { return engine_.preview() ? &engine_.preview()->result : nullptr; }

    void add(QWidget* widget);
    void addRow(const QString& label, QWidget* control);

    /// Adds a labelled line edit. `apply` receives the entered text; an Error that it throws is shown under the field.
    QLineEdit* addField(const QString& label, const std::function<void(const std::string&)>& apply);

    /// Sets the field's text, unless the user is editing it.
    static void setFieldText(QLineEdit& field, const QString& text);

private:
    Workspace& workspace_;
    EngineBridge& engine_;
    QVBoxLayout* rows_;
};

// Each card is defined in its own .cpp file.
MeasureCard* makeRulerCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeScaleCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeSizesCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeScoresCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeRegionsCard(Workspace& workspace, EngineBridge& engine);

} // namespace ocellus
