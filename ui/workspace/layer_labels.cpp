#include "ui/workspace/layer_labels.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(Layers)

public:
    QString label, one, many;

    static Words of(Layer layer)
    {
        const std::array<Words, layerNames.size()> all{{{tr("Circles"), tr("1 circle"), tr("%L1 circles")},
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
    return Words::of(layer).label;
}

QString describeCount(Layer layer, std::size_t count)
{
    return count == 1 ? Words::of(layer).one : Words::of(layer).many.arg(count);
}

} // namespace ocellus
