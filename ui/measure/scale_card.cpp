#include "ui/measure/card.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QComboBox>
#include <QLineEdit>

namespace ocellus {
namespace {

class ScaleCard : public Card {
    Q_OBJECT

public:
    ScaleCard(Workspace& workspace, EngineBridge& engine)
        : Card(tr("Scale"), workspace, engine),
          pixelSize_(addField(tr("Pixel size"), std::bind_front(&ScaleCard::setPixelSize, this))),
          frameRate_(addField(tr("Frames a second"), std::bind_front(&ScaleCard::setFrameRate, this))),
          unit_(new QComboBox)
    {
        pixelSize_->setToolTip(
            tr("In nm, µm, mm or in, as 0.25 µm. Or draw the ruler over a known length.\nEmpty it to go by the file."));
        frameRate_->setToolTip(tr("As it was filmed. Empty it to go by the file."));
        for (std::size_t unit = 0; unit < unitNames.size(); ++unit)
            unit_->addItem(toQt(symbolOf(static_cast<LengthUnit>(unit))));
        addRow(tr("Results in"), unit_);
        connect(unit_, &QComboBox::activated, this, [&workspace](int index) {
            workspace.changeProtocol(tr("changing the unit"),
                                     [index](Protocol& protocol) { protocol.unit = static_cast<LengthUnit>(index); });
        });
    }

    bool applies() const override { return workspace().currentSource() != nullptr; }

    void refresh() override
    {
        const Protocol& protocol = workspace().protocol();
        const auto describe = [](const Length& length) {
            return QString::number(length.value, 'g', 6) + " " + toQt(symbolOf(length.unit));
        };
        const FrameResult* found = engine().found() ? &engine().found()->result : nullptr;
        const Frame frame = found ? found->frame : Frame();
        fill(*pixelSize_, protocol.pixelSize ? describe(*protocol.pixelSize) : QString());
        fill(*frameRate_, protocol.frameRate ? QString::number(*protocol.frameRate, 'g', 8) : QString());
        pixelSize_->setPlaceholderText(frame.pixelSize ? tr("%1 (file)").arg(describe({frame.pixelSize->x}))
                                                       : tr("Not known"));
        frameRate_->setPlaceholderText(frame.rate ? tr("%1 (file)").arg(*frame.rate, 0, 'g', 5) : tr("Not known"));
        unit_->setEnabled(frame.pixelSize.has_value());
        unit_->setCurrentIndex(static_cast<int>(frame.pixelSize ? protocol.shownUnit() : LengthUnit::Pixel));
    }

private:
    void setPixelSize(const std::string& text)
    {
        workspace().changeProtocol(tr("setting the pixel size"), [&](Protocol& protocol) {
            const LengthUnit assumed = protocol.pixelSize.value_or(Length()).unit;
            protocol.pixelSize = text.empty() ? std::nullopt : std::optional(Length::parse(text, assumed));
            protocol.unit.reset();
        });
    }

    void setFrameRate(const std::string& text)
    {
        workspace().changeProtocol(tr("setting the frame rate"), [&](Protocol& protocol) {
            protocol.frameRate = text.empty() ? std::nullopt : std::optional(parseFrameRate(text));
        });
    }

    QLineEdit* pixelSize_;
    QLineEdit* frameRate_;
    QComboBox* unit_;
};

} // namespace

Card* makeScaleCard(Workspace& workspace, EngineBridge& engine)
{
    return new ScaleCard(workspace, engine);
}

} // namespace ocellus

#include "scale_card.moc"
