#include "ui/panels/viewer/abstract_view.h"

namespace ocellus::panels {

QString AbstractView::describePosition(const ScaleOffset& mapping, QPoint pixel)
{
    return tr("x %1   y %2")
        .arg(mapping.scale * pixel.x() + mapping.x, 0, 'g', 7)
        .arg(mapping.scale * pixel.y() + mapping.y, 0, 'g', 7);
}

QString AbstractView::describeValue(const Image& image, QPoint pixel, const Frame& source)
{
    QStringList values;
    for (int channel = 0; channel < image.shape().channels; ++channel)
        values << QString::number(image.exactlyAt(pixel.x(), pixel.y(), channel), 'g',
                                  image.type() == SampleType::Float32 ? 6 : 12);
    if (values.size() > 1 && !source.isColour()) {
        for (int channel = 0; channel < values.size(); ++channel)
            values[channel] = QString("c%1 %2").arg(channel).arg(values[channel]);
        return values.join("   ");
    }
    return (values.size() == 1 ? tr("value %1") : tr("RGB %1")).arg(values.join(", "));
}

} // namespace ocellus::panels
