#include "engine/analysis/slice_objects.h"

namespace ocellus::analysis {

FrameResult SliceObjects::withVolumeRows(FrameResult result)
{
    if (result.slice == 0)
        first_ = result.detections;
    else if (result.slice)
        copyVolumeRows(first_, result.detections);
    return result;
}

void copyVolumeRows(const Detections& first, Detections& slice)
{
    for (Table& table : slice.tables) {
        if (const Table* whole = first.find(table.schema()); whole && table.schema().isVolumetric())
            table = *whole;
    }
}

} // namespace ocellus::analysis
