#pragma once

#include "engine/pipeline/settings.h"

#include <QWidget>

namespace ocellus::panels {

/// Base class of the widgets that edit one Setting, as one row of a form.
class SettingEditor : public QWidget {
    Q_OBJECT

public:
    /// Creates the editor for the setting's kind. The string that `setting.name` views must outlive the editor.
    static SettingEditor* create(const Setting& setting);

    /// Shows this setting's value from `settings`, without emitting signals.
    virtual void load(const Settings& settings) = 0;

    /// From the next load() on, shows lengths in `unit`. One pixel is `perPixel` units long.
    virtual void setLengthUnit(LengthUnit /*unit*/, double /*perPixel*/) {}

    /// Shows the value that the step chose for the shown frame, while the setting is automatic.
    virtual void showAutomatic(std::optional<double> /*value*/) {}

    /// Likewise, for a choice. It is empty if the step chose none.
    virtual void showAutomaticOption(std::string_view /*option*/) {}

    const Setting& setting() const { return setting_; }

Q_SIGNALS:
    void edited(const ocellus::Value& value);

    /// These bracket edits that form one undo step, such as a slider drag.
    void editingStarted();
    void editingFinished();

protected:
    static constexpr int fieldWidth = 124;

    explicit SettingEditor(Setting setting);

private:
    Setting setting_;
};

} // namespace ocellus::panels
