#pragma once

#include "engine/core/settings.h"

#include <QWidget>

namespace ocellus {

/// One row of a form.
class SettingEditor : public QWidget {
    Q_OBJECT

public:
    /// The editor that suits the declaration, whose name must outlive it.
    static SettingEditor* create(const Setting& setting);

    /// Shows the setting's value among these, and emits nothing.
    virtual void load(const Settings& settings) = 0;

    /// From the next load() on, a length is shown in that unit, of which a pixel is so many.
    virtual void setLengthUnit(const QString& /*unit*/, double /*perPixel*/) {}

    const Setting& setting() const { return setting_; }

Q_SIGNALS:
    void edited(const ocellus::Value& value);

    /// The edits between these two are one to the person, such as a drag.
    void editingStarted();
    void editingFinished();

protected:
    static constexpr int fieldWidth = 124;

    explicit SettingEditor(Setting setting);

private:
    Setting setting_;
};

} // namespace ocellus
