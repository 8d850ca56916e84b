#pragma once

#include "ui/panels/pipeline/setting_editor.h"

#include <QTimer>

class QLabel;
class QLineEdit;

namespace ocellus::panels {

/// Line edit for a setting. The value is applied when typing pauses; an invalid one shows an error instead.
class TextEditor : public SettingEditor {
    Q_OBJECT

public:
    TextEditor(const Setting& setting, const QString& placeholder);

    /// Whether values tend to be long, so that the line edit needs a row of its own.
    static bool isLong(const Setting& setting);

    void load(const Settings& settings) override;

private:
    void apply();

    QLineEdit* line_;
    QLabel* problem_;
    QTimer debounce_;
    Value shown_;
};

} // namespace ocellus::panels
