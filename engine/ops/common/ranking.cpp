#include "engine/ops/common/ranking.h"

namespace ocellus {

DeviceList<SortKey> sortKeys(Recorder& recorder, DeviceList<SortKey> keys)
{
    const Program program = recorder.program("common/sort.cl");
    const std::uint32_t capacity = keys.info.capacity;
    Buffer<SortKey> spare = recorder.buffer<SortKey>(capacity);
    for (std::uint32_t run = 1; run < capacity;) {
        const std::uint64_t fanIn = std::max(2, program.shape(run == 1 ? "FIRST_FAN_IN" : "FAN_IN"));
        const auto merged = static_cast<std::uint32_t>(std::min<std::uint64_t>(run * fanIn, capacity));
        recorder.launch(program, "mergeRuns", program.itemsOver(capacity), recorder.counts(), keys, spare, run, merged);
        std::swap(keys.items, spare);
        run = merged;
    }
    return keys;
}

} // namespace ocellus
