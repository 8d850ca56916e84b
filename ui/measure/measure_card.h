#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace ocellus {

/// One card of the Measure panel.
class MeasureCard : public QFrame {
    Q_OBJECT

public:
    /// Whether it has anything to say. The panel shows it and refreshes it only then.
    virtual bool applies() const = 0;
    virtual void refresh() = 0;

protected:
    MeasureCard(const QString& heading, Workspace& workspace, EngineBridge& engine);

    Workspace& workspace() const { return workspace_; }
    EngineBridge& engine() const { return engine_; }

    /// Null while there is none.
    const FrameResult* shown() const { return engine_.preview() ? &engine_.preview()->result : nullptr; }

    void add(QWidget* widget);
    void addRow(const QString& label, QWidget* control);

    /// A row with a field. `use` gets what was typed. If it throws, the error stands under the field.
    QLineEdit* addField(const QString& label, const std::function<void(const std::string&)>& use);

    /// Unless the person is typing there.
    static void fill(QLineEdit& field, const QString& text);

private:
    Workspace& workspace_;
    EngineBridge& engine_;
    QVBoxLayout* rows_;
};

// Each is in a file of its own.
MeasureCard* makeRulerCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeScaleCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeSizesCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeScoresCard(Workspace& workspace, EngineBridge& engine);
MeasureCard* makeRegionsCard(Workspace& workspace, EngineBridge& engine);

} // namespace ocellus
