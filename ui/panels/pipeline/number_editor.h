#pragma once

#include "ui/panels/pipeline/setting_editor.h"

class QDoubleSpinBox;
class QGridLayout;
class QToolButton;

namespace ocellus::widgets {
class Slider;
}

namespace ocellus::panels {

/// Spin box and slider for a numeric setting, plus an Auto button if the value can be chosen automatically.
class NumberEditor : public SettingEditor {
    Q_OBJECT

public:
    /// Pass `sliderRange` when the setting's own range is too wide to be useful on a slider.
    explicit NumberEditor(const Setting& number, std::optional<Range> sliderRange = {});

    void load(const Settings& settings) override;
    void setLengthUnit(LengthUnit unit, double perPixel) override;
    void showAutomatic(std::optional<double> value) override;

private:
    double valueAt(int position) const;
    int positionOf(double value) const;
    double typedValue() const;
    Value valueFor(double pixels) const;
    void showValue(double value);
    void addAutomaticButtons(QGridLayout& layout);
    void showChosen();

    double typical_;
    double sliderMin_ = 0;
    double sliderMax_;  ///< The spin box still accepts the setting's full range
    double knee_;       ///< The slider is linear below this, and logarithmic above
    double factor_ = 1; ///< Converts the setting's unit to the displayed unit
    LengthUnit unit_ = LengthUnit::Pixel;
    QDoubleSpinBox* field_;
    widgets::Slider* slider_;
    QToolButton* automatic_ = nullptr;
    QToolButton* chosenButton_ = nullptr; ///< Takes the place of the spin box while the setting is automatic
    std::optional<double> chosen_;
};

} // namespace ocellus::panels
