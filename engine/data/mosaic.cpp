#include "engine/data/mosaic.h"

#include <fmt/format.h>

namespace ocellus::inline data {

std::string MosaicLayout::warning() const
{
    constexpr int maxNamed = 5;
    std::string names;
    int count = 0;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        if (!tiles[index].corner && ++count <= maxNamed)
            names += fmt::format("{}tile {} (\"{}\")", count > 1 ? ", " : "", index, tiles[index].source);
    }
    return count == 0 ? ""
                      : fmt::format("stitch could not place {} of {} tiles, and left out {}{}.", count, tiles.size(),
                                    names, count > maxNamed ? " and more" : "");
}

} // namespace ocellus::inline data
