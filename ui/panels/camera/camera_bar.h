#pragma once

#include "ui/controllers/live_preview.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace ocellus::widgets {
class ElidedLabel;
class Notice;
} // namespace ocellus::widgets

namespace ocellus::panels {

/// A camera's controls, below the image: its settings, pause and record, and the counts of its frames. Visible while
/// the current source is a camera, or one is being recorded.
class CameraBar : public QWidget {
    Q_OBJECT

public:
    /// `notice` is where a finished recording is reported.
    CameraBar(model::Workspace& workspace, controllers::CameraController& cameras, const controllers::LivePreview& live,
              widgets::Notice& notice);

    QAction* recordAction() const { return record_; }

private:
    /// `parse` puts the entered text into a request. An Error that it throws is shown to the user.
    QLineEdit* addField(const QString& label, const QString& help, int characters,
                        const std::function<void(io::CameraSettings&, const std::string&)>& parse);
    void addSetting(const QString& label, QWidget* control, int stretch);
    void reportRecordingsIn(widgets::Notice& notice);
    void toggleRecording();
    void refresh();
    void showSettings();
    void showCounts();

    model::Workspace& workspace_;
    controllers::CameraController& cameras_;
    const controllers::LivePreview& live_;
    QWidget* settings_;
    QHBoxLayout* settingsRow_;
    QLineEdit *exposure_, *gain_, *rate_, *region_;
    QComboBox* format_;
    QPushButton *playButton_, *recordButton_;
    QAction* record_;
    widgets::ElidedLabel* counts_;
    QLabel* recorded_;
    QTimer countsTimer_; ///< Digits that change with every frame cannot be read.
};

} // namespace ocellus::panels
