#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace ocellus {

/// Asks what to export, of which frames and where to, and then starts it in the background. It deletes itself.
/// The workspace's current source must be open.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Workspace& workspace, EngineBridge& engine, QWidget* parent);

    void accept() override;

private:
    enum class Scope { ThisFrame, ThisSource, AllSources };

    Scope scope() const;
    void offerFormats();
    void proposeName();
    void review();
    void browse();

    const Workspace& workspace_;
    EngineBridge& engine_;
    Source source_;
    int frame_;
    QComboBox* content_;
    QComboBox* format_;
    QComboBox* scope_;
    QCheckBox* keepGoing_;
    QLineEdit* path_;
    QLabel* remark_;
    QPushButton* confirm_;
};

} // namespace ocellus
