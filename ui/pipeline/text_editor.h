#pragma once

#include "ui/pipeline/setting_editor.h"

#include <QTimer>

class QLabel;
class QLineEdit;

namespace ocellus {

/// A line to type a value in. It takes effect at a pause in the typing; one that makes no sense does not, and is
/// explained below the line.
class TextEditor : public SettingEditor {
    Q_OBJECT

public:
    TextEditor(const Setting& setting, const QString& placeholder);

    /// It then gets a row of its own.
    static bool isLong(const Setting& setting);

    void load(const Settings& settings) override;

private:
    void apply();

    QLineEdit* line_;
    QLabel* problem_;
    QTimer pause_;
    Value shown_;
};

} // namespace ocellus
