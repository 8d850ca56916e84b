#include "ui/panels/pipeline/number_editor.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/spin_box.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

#include <cmath>

namespace ocellus::panels {
namespace {

constexpr int maxPositions = 200;

/// Spin box that shows no trailing zeros, and accepts a decimal point or a comma.
class NumberField : public widgets::SpinBox {
public:
    NumberField()
    {
        lineEdit()->setAcceptDrops(false); // A file dropped here is meant for the window.
    }

    QString textFromValue(double value) const override { return QString::number(value, 'g', 10); }
    double valueFromText(const QString& text) const override { return numberPart(text).toDouble(); }

    QValidator::State validate(QString& text, int& /*position*/) const override
    {
        bool isNumber = false;
        const double value = numberPart(text).toDouble(&isNumber);
        return isNumber && value >= minimum() && value <= maximum() ? QValidator::Acceptable : QValidator::Intermediate;
    }

    /// Clamps an out-of-range number.
    void fixup(QString& text) const override
    {
        bool isNumber = false;
        const double value = numberPart(text).toDouble(&isNumber);
        if (isNumber && std::isfinite(value))
            text = textFromValue(std::clamp(value, minimum(), maximum())) + suffix();
    }

private:
    QString numberPart(QString text) const { return text.remove(suffix().trimmed()).replace(',', '.').trimmed(); }
};

double stepFor(double initialValue)
{
    return initialValue >= 4 || initialValue == 0 ? 1
                                                  : std::pow(10, std::floor(std::log10(std::abs(initialValue))) - 1);
}

double typicalOf(const Setting& setting)
{
    const auto* defaultValue = std::get_if<double>(&setting.defaultValue);
    return defaultValue ? *defaultValue : setting.initialValue;
}

} // namespace

NumberEditor::NumberEditor(const Setting& number, std::optional<Range> sliderRange)
    : SettingEditor(number), typical_(typicalOf(number)), sliderMax_(sliderRange.value_or(number.range).max),
      field_(new NumberField), slider_(new widgets::Slider)
{
    // If the range is far larger than the typical value, make the slider logarithmic so that small values stay usable.
    constexpr double typicalOffset = 64; // For coordinates, which default to zero
    const double usual = typical_ == 0 && number.range.min == 0 && sliderMax_ > 1000 ? typicalOffset : typical_;
    const bool isWide = !sliderRange && usual > 0 && sliderMax_ > 8 * usual;
    sliderMin_ = isWide ? std::max(number.range.min, 0.0) : sliderRange.value_or(number.range).min;
    sliderMax_ = isWide ? std::min(sliderMax_, 2000 * usual) : sliderMax_;
    knee_ = isWide ? usual / 4 : 1000 * (sliderMax_ - sliderMin_);
    const bool isInteger = number.isInteger;
    slider_->setRange(0, isInteger && !isWide
                             ? static_cast<int>(std::min<double>(maxPositions, sliderMax_ - sliderMin_))
                             : maxPositions);

    field_->setDecimals(isInteger ? 0 : 8);
    field_->setRange(number.range.min, number.range.max);
    field_->setSingleStep(isInteger ? 1 : stepFor(typical_));
    field_->setSuffix((number.unit.empty() || number.unit == "°" ? "" : " ") + model::toQt(number.unit));
    field_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    field_->setKeyboardTracking(false);
    field_->setAlignment(Qt::AlignRight);
    field_->setFixedWidth(76);
    for (QWidget* control : std::initializer_list<QWidget*>{field_, slider_})
        control->setAccessibleName(model::translated(number.label));

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->setColumnStretch(0, 1);
    layout->addWidget(widgets::makeLabel(model::translated(number.label)), 0, 0);
    layout->addWidget(field_, 0, 2);
    layout->addWidget(slider_, 1, 0, 1, 3);
    if (number.kind == Setting::Kind::Auto)
        addAutomaticButtons(*layout);
    field_->setValue(typical_);
    connect(field_, &QDoubleSpinBox::valueChanged, this, [this] { Q_EMIT edited(valueFor(typedValue())); });
    connect(slider_, &widgets::Slider::grabbed, this, &SettingEditor::editingStarted);
    connect(slider_, &widgets::Slider::released, this, &SettingEditor::editingFinished);
    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { Q_EMIT edited(valueFor(valueAt(position))); });
}

void NumberEditor::addAutomaticButtons(QGridLayout& layout)
{
    const QString label = model::translated(setting().label);
    automatic_ = new QToolButton;
    automatic_->setText(tr("Auto"));
    automatic_->setAccessibleName(tr("Automatic %1").arg(label));
    automatic_->setCheckable(true);
    automatic_->setFixedHeight(field_->sizeHint().height());
    layout.addWidget(automatic_, 0, 1);

    chosenButton_ = new QToolButton;
    chosenButton_->setAccessibleName(tr("Chosen %1").arg(label));
    chosenButton_->setToolTip(tr("Chosen automatically for this frame. Click to keep this value."));
    chosenButton_->setFixedSize(field_->width(), automatic_->height());
    layout.addWidget(chosenButton_, 0, 2);
    chosenButton_->hide();

    const auto fix = [this] { Q_EMIT edited(valueFor(chosen_.value_or(typedValue()))); };
    connect(chosenButton_, &QToolButton::clicked, this, fix);
    connect(automatic_, &QToolButton::clicked, this, [this, fix](bool on) {
        if (on)
            Q_EMIT edited({});
        else
            fix();
    });
}

void NumberEditor::showAutomatic(std::optional<double> value)
{
    // A device chooses a float, whose further digits would only be noise.
    chosen_.reset();
    if (value && std::isfinite(*value))
        chosen_ = std::clamp(QString::number(*value, 'g', 7).toDouble(), setting().range.min, setting().range.max);
    if (automatic_)
        showChosen();
}

void NumberEditor::showChosen()
{
    const bool isShown = automatic_->isChecked() && chosen_;
    chosenButton_->setVisible(isShown);
    if (!isShown)
        return;
    const double rounded = QString::number(factor_ * *chosen_, 'g', setting().isInteger ? 10 : 4).toDouble();
    chosenButton_->setText(field_->textFromValue(rounded) + field_->suffix());
    const QSignalBlocker blocker(slider_);
    slider_->setValue(positionOf(*chosen_));
}

void NumberEditor::load(const Settings& settings)
{
    const QSignalBlocker fieldBlocker(field_);
    const QSignalBlocker sliderBlocker(slider_);
    const Value& given = settings.valueOf(setting());
    std::optional<double> value =
        std::holds_alternative<double>(given) ? std::optional(std::get<double>(given)) : std::nullopt;
    if (const auto* length = std::get_if<Length>(&given)) {
        if (unit_ == LengthUnit::Pixel)
            setLengthUnit(length->unit, 1); // Until a frame with a pixel size is shown
        value = length->micrometres() / Length{factor_, unit_}.micrometres();
    }
    if (value)
        showValue(*value);
    const double shown = value ? *value : typedValue();
    if (valueAt(slider_->value()) != shown)
        slider_->setValue(positionOf(shown));
    if (!automatic_)
        return;
    automatic_->setChecked(!value);
    field_->setVisible(value.has_value());
    showChosen();
    if (slider_->property("automatic") != QVariant(!value)) {
        slider_->setProperty("automatic", !value);
        widgets::repolish(*slider_);
    }
}

void NumberEditor::setLengthUnit(LengthUnit unit, double perPixel)
{
    if (!setting().isLength())
        return;
    const QSignalBlocker blocker(field_);
    const double value = typedValue();
    factor_ = perPixel;
    unit_ = unit;
    field_->setSuffix(" " + model::toQt(symbolOf(unit)));
    field_->setRange(factor_ * setting().range.min, factor_ * setting().range.max);
    field_->setSingleStep(stepFor(factor_ * typical_));
    showValue(value);
}

// A length that is shown in a physical unit is stored in it, so that it holds for files of any pixel size.
Value NumberEditor::valueFor(double pixels) const
{
    if (unit_ == LengthUnit::Pixel || pixels <= setting().range.min || pixels >= setting().range.max || pixels <= 0)
        return pixels;
    return Length{QString::number(factor_ * pixels, 'g', 10).toDouble(), unit_};
}

double NumberEditor::typedValue() const
{
    const double value = field_->value() / factor_;
    return std::clamp(setting().isInteger ? std::round(value) : value, setting().range.min, setting().range.max);
}

void NumberEditor::showValue(double value)
{
    field_->setValue(factor_ == 1 ? value : QString::number(factor_ * value, 'g', 4).toDouble());
}

double NumberEditor::valueAt(int position) const
{
    const Range range = setting().range;
    const double exact =
        sliderMin_ + knee_ * std::expm1(std::log1p((sliderMax_ - sliderMin_) / knee_) * position / slider_->maximum());
    // Round to about two digits: a drag is no more precise, and short numbers are easier to read.
    const double rounded =
        QString::number(factor_ * exact, 'g', std::abs(exact) >= 100 && sliderMax_ < 1000 ? 3 : 2).toDouble() / factor_;
    return std::clamp(setting().isInteger ? std::round(rounded) : rounded, range.min, range.max);
}

int NumberEditor::positionOf(double value) const
{
    return qRound(slider_->maximum() * std::log1p(std::max(value - sliderMin_, 0.0) / knee_) /
                  std::log1p((sliderMax_ - sliderMin_) / knee_));
}

} // namespace ocellus::panels
