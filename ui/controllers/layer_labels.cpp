#include "ui/controllers/layer_labels.h"

#include <QCoreApplication>

namespace ocellus::controllers {
namespace {

struct LayerLabels {
    Q_DECLARE_TR_FUNCTIONS(Layers)

public:
    QString label, one, many;

    static LayerLabels of(Layer layer)
    {
        const std::array<LayerLabels, layerNames.size()> all{
            {{tr("Circles"), tr("1 circle"), tr("%L1 circles")},
             {tr("Lines"), tr("1 line"), tr("%L1 lines")},
             {tr("Segments"), tr("1 segment"), tr("%L1 segments")},
             {tr("Keypoints"), tr("1 keypoint"), tr("%L1 keypoints")},
             {tr("Objects"), tr("1 object"), tr("%L1 objects")},
             {tr("Near misses"), tr("1 near miss"), tr("%L1 near misses")},
             {tr("Tracks"), tr("1 track"), tr("%L1 tracks")}}};
        return all.at(static_cast<std::size_t>(layer));
    }
};

} // namespace

QString labelOf(Layer layer)
{
    return LayerLabels::of(layer).label;
}

QString describeCount(Layer layer, std::size_t count)
{
    return count == 1 ? LayerLabels::of(layer).one : LayerLabels::of(layer).many.arg(count);
}

} // namespace ocellus::controllers
