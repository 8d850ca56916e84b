#pragma once

#include <QToolButton>

namespace ocellus::panels {

/// Shows a colour, and offers a menu of others.
class ColourButton : public QToolButton {
    Q_OBJECT

public:
    /// `subject` is what the colour is of, for screen readers.
    explicit ColourButton(const QString& subject);

    /// As 0xRRGGBB.
    void setColour(std::uint32_t colour);

Q_SIGNALS:
    void chosen(std::uint32_t colour);

private:
    std::uint32_t colour_ = 0;
};

} // namespace ocellus::panels
