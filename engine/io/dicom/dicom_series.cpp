#include "engine/io/dicom/dicom_series.h"

#include "engine/base/error.h"

#include <algorithm>

namespace ocellus::io {
namespace {

using DicomPlanes = std::vector<DicomPlane>;

bool haveSameGeometry(const DicomFrame& a, const DicomFrame& b)
{
    const auto isClose = [](double x, double y) { return std::abs(x - y) < 1e-3; };
    const auto isCloseRatio = [&](double x, double y) { return isClose(x / y, 1); };
    constexpr std::array unstated{-1.0, -1.0};
    return a.position.has_value() == b.position.has_value() &&
           std::ranges::equal(a.orientation, b.orientation, isClose) &&
           std::ranges::equal(a.spacing.value_or(unstated), b.spacing.value_or(unstated), isCloseRatio);
}

/// Frames of one series and one geometry, in the order of their acquisition.
std::vector<DicomPlanes> groupDicomFrames(std::span<const DicomHeader> files)
{
    DicomPlanes all;
    for (int file = 0; file < std::ssize(files); ++file) {
        for (int index = 0; index < std::ssize(files[file].frames); ++index)
            all.push_back({&files[file], file, index});
    }
    std::ranges::stable_sort(all, {}, [](const DicomPlane& plane) {
        return std::tuple(plane.header->seriesNumber, plane.frame().temporalIndex, plane.header->instanceNumber);
    });

    std::vector<DicomPlanes> groups;
    std::multimap<std::pair<std::string_view, int>, std::size_t> groupsByKey;
    for (const DicomPlane& plane : all) {
        // A clip does not continue in the next file.
        const bool isClip = plane.header->frames.size() > 1 && !plane.frame().position;
        const std::pair<std::string_view, int> key(plane.header->seriesKey, isClip ? plane.file : -1);
        const auto [begin, end] = groupsByKey.equal_range(key);
        auto found = std::find_if(begin, end, [&](const auto& entry) {
            return haveSameGeometry(groups[entry.second].front().frame(), plane.frame());
        });
        if (found == end) {
            if (constexpr int max = 4096; std::distance(begin, end) >= max)
                throw Error(ErrorKind::File, "a DICOM series has more than {} orientations or pixel sizes", max);
            found = groupsByKey.emplace(key, groups.size());
            groups.emplace_back();
        }
        groups[found->second].push_back(plane);
    }
    return groups;
}

double positionOf(const DicomPlane& plane)
{
    return plane.frame().position.value_or(0);
}

/// The planes at each position, from the lowest position up. Each list keeps its order.
std::vector<DicomPlanes> byPosition(const DicomPlanes& planes)
{
    constexpr double tolerance = 1e-3;
    std::map<double, DicomPlanes> found;
    for (const DicomPlane& plane : planes) {
        const auto next = found.lower_bound(positionOf(plane) - tolerance);
        const bool isKnown = next != found.end() && next->first <= positionOf(plane) + tolerance;
        (isKnown ? next->second : found[positionOf(plane)]).push_back(plane);
    }
    std::vector<DicomPlanes> slices;
    slices.reserve(found.size());
    for (auto& [position, atPosition] : found)
        slices.push_back(std::move(atPosition));
    return slices;
}

/// How many slices from the first on are evenly spaced, and have as many time points.
std::size_t regularCount(std::span<const DicomPlanes> slices)
{
    const auto gapAfter = [&](std::size_t i) {
        return positionOf(slices[i + 1].front()) - positionOf(slices[i].front());
    };
    // Positions may be rounded to a tenth of a millimetre.
    const auto areEven = [&](std::size_t a, std::size_t b) {
        return std::abs(gapAfter(a) - gapAfter(b)) <= std::clamp(0.11, 0.02 * gapAfter(a), 0.2 * gapAfter(a));
    };
    if (slices.size() > 3 && !areEven(0, 1) && areEven(1, 2))
        return 1;
    std::size_t count = 1;
    while (count < slices.size() && slices[count].size() == slices.front().size() && areEven(0, count - 1))
        ++count;
    return count;
}

void addRegularStacks(std::span<const DicomPlanes> slices, std::vector<DicomStack>& stacks)
{
    while (!slices.empty()) {
        const std::span<const DicomPlanes> run = slices.first(regularCount(slices));
        DicomStack& stack = stacks.emplace_back(DicomStack{.slices = static_cast<int>(run.size())});
        for (std::size_t time = 0; time < run.front().size(); ++time) {
            for (const DicomPlanes& slice : run)
                stack.planes.push_back(slice[time]);
        }
        if (run.size() > 1)
            stack.sliceSpacing =
                (positionOf(run.back().front()) - positionOf(run.front().front())) / (stack.slices - 1);
        slices = slices.subspan(run.size());
    }
}

} // namespace

std::vector<DicomStack> arrangeDicomFrames(std::span<const DicomHeader> files)
{
    std::vector<DicomStack> stacks;
    for (const DicomPlanes& group : groupDicomFrames(files)) {
        const std::vector<DicomPlanes> slices = byPosition(group);
        if (std::ranges::all_of(slices, [&](const DicomPlanes& slice) { return slice.size() == slices[0].size(); })) {
            addRegularStacks(slices, stacks);
            continue;
        }
        // Some positions were scanned more often than others, as by acquisitions that overlap.
        std::map<double, DicomPlanes> byAcquisition;
        for (const DicomPlane& plane : group)
            byAcquisition[plane.header->acquisitionNumber].push_back(plane);
        for (const auto& [number, planes] : byAcquisition)
            addRegularStacks(byPosition(planes), stacks);
    }
    return stacks;
}

} // namespace ocellus::io
