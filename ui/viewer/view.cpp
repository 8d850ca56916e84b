#include "ui/viewer/view.h"

namespace ocellus {

QString View::describePlace(const Mapping& mapping, QPoint pixel)
{
    return tr("x %1   y %2")
        .arg(mapping.scale * pixel.x() + mapping.x, 0, 'g', 7)
        .arg(mapping.scale * pixel.y() + mapping.y, 0, 'g', 7);
}

QString View::describeValue(const Image& picture, QPoint pixel)
{
    QStringList values;
    for (int channel = 0; channel < picture.shape().channels; ++channel)
        values << QString::number(picture.at(pixel.x(), pixel.y(), channel));
    return (values.size() == 1 ? tr("value %1") : tr("RGB %1")).arg(values.join(", "));
}

} // namespace ocellus
