#include "engine/io/plane_grid.h"

#include "engine/base/error.h"

#include <algorithm>
#include <set>

namespace ocellus::io {
namespace {

std::vector<std::int64_t> distinctValues(std::span<const PlacedPage> pages, std::int64_t PlacedPage::*axis)
{
    std::set<std::int64_t> values;
    for (const PlacedPage& page : pages)
        values.insert(page.*axis);
    return {values.begin(), values.end()};
}

int rankIn(const std::vector<std::int64_t>& sorted, std::int64_t value)
{
    return static_cast<int>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

} // namespace

void PlaneCounter::addSeries(double planes)
{
    planes_ += planes;
    if (planes_ > maxPlanes)
        throw Error(ErrorKind::File, "it claims more than {} planes, which is the limit", maxPlanes);
    if (++series_ > maxSeries)
        throw Error(ErrorKind::File, "it claims more than {} series, which is the limit", maxSeries);
}

PlaneGrid::PlaneGrid(std::span<const PlacedPage> pages, int blankPage, PlaneCounter& counter)
    : channels(distinctValues(pages, &PlacedPage::channel)), times(distinctValues(pages, &PlacedPage::time))
{
    // A gap between slices stays, so that their spacing holds.
    const auto [lowest, highest] = std::ranges::minmax(pages, {}, &PlacedPage::slice);
    const std::int64_t slices = highest.slice - lowest.slice + 1;
    counter.addSeries(1.0 * slices * channels.size() * times.size());
    planes = {static_cast<int>(channels.size()), static_cast<int>(slices), static_cast<int>(times.size())};
    planes.pages.assign(planes.indexOf(0, 0, planes.times), blankPage);
    for (const PlacedPage& page : pages) {
        planes.pages[planes.indexOf(rankIn(channels, page.channel), static_cast<int>(page.slice - lowest.slice),
                                    rankIn(times, page.time))] = page.page;
    }

    const std::size_t firstBlank = std::ranges::find(planes.pages, blankPage) - planes.pages.begin();
    const std::size_t lastStart = planes.indexOf(0, 0, planes.times - 1);
    if (planes.times > 1 && firstBlank >= lastStart && firstBlank < planes.pages.size()) {
        planes.pages.resize(lastStart);
        times.resize(--planes.times);
    }
}

} // namespace ocellus::io
