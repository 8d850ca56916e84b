#pragma once

#include "ui/pipeline/setting_editor.h"

class QDoubleSpinBox;
class QToolButton;

namespace ocellus {

class Slider;

/// A field and a slider for one number. An automatic setting also has a button to hand it back.
class NumberEditor : public SettingEditor {
    Q_OBJECT

public:
    /// `travel` is the slider's, where the setting's own range says nothing of what is usual.
    explicit NumberEditor(const Setting& number, std::optional<Range> sliderRange = {});

    void load(const Settings& settings) override;
    void setLengthUnit(const QString& unit, double perPixel) override;

private:
    double valueAt(int position) const;
    int positionOf(double value) const;
    double typedValue() const;
    void showValue(double value);

    double typical_;
    double sliderMin_ = 0;
    double sliderMax_;  ///< Of the slider; the field goes on to the setting's own limits
    double knee_;       ///< The slider is linear below this, and logarithmic above
    double factor_ = 1; ///< From the setting's unit to the field's
    QDoubleSpinBox* field_;
    Slider* slider_;
    QToolButton* automatic_ = nullptr;
};

} // namespace ocellus
