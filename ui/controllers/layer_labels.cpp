#include "ui/controllers/layer_labels.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

QString labelOf(const Layer& layer)
{
    return model::translated(capitalised(replaced(layer.name, "-", " ")));
}

QString describeCount(const Layer& layer, std::size_t count)
{
    return QString("%L1 %2").arg(count).arg(model::translated(count == 1 ? layer.singular : layer.name));
}

} // namespace ocellus::controllers
