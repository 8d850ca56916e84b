#include "ui/model/qt_support.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QLineEdit>

namespace ocellus::panels {
namespace {

class ScaleCard : public MeasureCard {
    Q_OBJECT

public:
    ScaleCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Scale"), workspace, previews),
          pixelSize_(addField(tr("Pixel size"), std::bind_front(&ScaleCard::setPixelSize, this))),
          frameRate_(addField(tr("Frame rate (fps)"), std::bind_front(&ScaleCard::setFrameRate, this))),
          unit_(new QComboBox)
    {
        pixelSize_->setToolTip(tr("For all sources, in nm, µm, mm or in, for example 0.25 µm. Empty it to go by each "
                                  "file.\nThe ruler sets the size of one source, and of those that have none."));
        frameRate_->setToolTip(tr("The acquisition frame rate. Clear it to use the file's value."));
        for (std::size_t unit = 0; unit < unitNames.size(); ++unit)
            unit_->addItem(model::toQt(symbolOf(static_cast<LengthUnit>(unit))));
        addRow(tr("Results in"), unit_);
        connect(unit_, &QComboBox::activated, this, [&workspace](int index) {
            workspace.changeMeasurement(tr("changing the unit"),
                                        [index](analysis::MeasurementSettings& measurementSettings) {
                                            measurementSettings.unit = static_cast<LengthUnit>(index);
                                        });
        });
    }

    bool applies() const override { return workspace().currentSource() != nullptr; }

    void refresh() override
    {
        const analysis::MeasurementSettings& measurementSettings = workspace().measurementSettings();
        const auto describe = [](const Length& length) {
            return QString::number(length.value, 'g', 6) + " " + model::toQt(symbolOf(length.unit));
        };
        const FrameResult* unmeasured = previews().unmeasured() ? &previews().unmeasured()->result : nullptr;
        const Frame frame = unmeasured ? unmeasured->frame : Frame();
        std::optional<Length> given = measurementSettings.pixelSize;
        for (const Calibration& calibration : measurementSettings.calibrations) {
            if (const LengthUnit unit = measurementSettings.outputUnit(); calibration.isFor(frame))
                given = unit == LengthUnit::Pixel
                            ? Length{calibration.micrometres}
                            : Length{calibration.micrometres / Length{1, unit}.micrometres(), unit};
        }
        setFieldText(*pixelSize_, given ? describe(*given) : QString());
        const bool isCamera = workspace().currentSource()->isCamera();
        frameRate_->setEnabled(!isCamera);
        setFieldText(*frameRate_, measurementSettings.frameRate && !isCamera
                                      ? QString::number(*measurementSettings.frameRate, 'g', 8)
                                      : QString());
        pixelSize_->setPlaceholderText(
            frame.pixelSize ? (measurementSettings.calibrations.empty() ? tr("%1 (file)") : tr("%1 (file or ruler)"))
                                  .arg(describe({frame.pixelSize->x}))
                            : tr("Not known"));
        frameRate_->setPlaceholderText(frame.rate ? tr("%1 (file)").arg(*frame.rate, 0, 'g', 5) : tr("Not known"));
        if (isCamera)
            frameRate_->setPlaceholderText(tr("From the camera"));
        unit_->setEnabled(frame.pixelSize.has_value());
        unit_->setCurrentIndex(
            static_cast<int>(frame.pixelSize ? measurementSettings.outputUnit() : LengthUnit::Pixel));
    }

private:
    void setPixelSize(const std::string& text)
    {
        workspace().changeMeasurement(
            tr("setting the pixel size"), [&](analysis::MeasurementSettings& measurementSettings) {
                measurementSettings.calibrations.clear();
                const LengthUnit assumed = measurementSettings.pixelSize.value_or(Length()).unit;
                measurementSettings.pixelSize =
                    text.empty() ? std::nullopt : std::optional(Length::parse(text, assumed));
                measurementSettings.unit.reset();
            });
    }

    void setFrameRate(const std::string& text)
    {
        workspace().changeMeasurement(
            tr("setting the frame rate"), [&](analysis::MeasurementSettings& measurementSettings) {
                measurementSettings.frameRate =
                    text.empty() ? std::nullopt : std::optional(analysis::parseFrameRate(text));
            });
    }

    QLineEdit* pixelSize_;
    QLineEdit* frameRate_;
    QComboBox* unit_;
};

} // namespace

MeasureCard* makeScaleCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new ScaleCard(workspace, previews);
}

} // namespace ocellus::panels

#include "scale_card.moc"
