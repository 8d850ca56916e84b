#pragma once

#include "ui/controllers/export_controller.h"
#include "ui/controllers/object_scan.h"
#include "ui/controllers/preview_controller.h"
#include "ui/panels/export/export_contents.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace ocellus::panels {

class ExportPreview;

/// Dialog that asks what to export, for which frames and to which file, then starts the export in the background. It
/// restores the last choices for that kind of source, and deletes itself on close. The workspace's current source must
/// be open.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(model::Workspace& workspace, controllers::PreviewController& previews,
                 controllers::ExportController& exports, controllers::ObjectScan& objectScan, QWidget* parent);

    void accept() override;

private:
    enum class Scope { ThisFrame, ThisSource, AllSources };

    const ExportContent& content() const;
    const ExportContent::Format& format() const;
    Scope scope() const;
    void populateScopes();
    void setUpLayout();
    QCheckBox* makeMarkBox(const QString& label, bool Appearance::*mark);

    /// The QSettings group for this kind of source.
    QString settingsGroup() const;
    void restoreChoices();
    void saveChoices() const;
    void populateFormats();
    void suggestFileName();

    /// The files that the export would write. A source that is not open counts as one frame.
    std::vector<std::string> plannedPaths() const;
    void validate();
    void browse();

    model::Workspace& workspace_;
    controllers::PreviewController& previews_;
    controllers::ExportController& exports_;
    std::vector<ExportContent> contents_ = exportContents();
    ops::OutputKind outputKind_;
    model::Source source_;
    int frame_;
    std::set<std::string> overwritten_; ///< Existing files that the dialog has warned about
    QComboBox* content_;
    QComboBox* format_;
    QComboBox* scope_;
    QCheckBox* skipUnreadable_;
    QCheckBox *scaleBar_, *timeStamp_;
    QLineEdit* path_;
    QLabel* hint_;
    QPushButton* confirm_;
    ExportPreview* preview_;
};

} // namespace ocellus::panels
