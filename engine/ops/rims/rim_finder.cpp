#include "engine/ops/rims/rim_finder.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/filter/convolution.h"
#include "kernels/hough/edge_constants.h"
#include "kernels/rims/rim_constants.h"

#include <utility>

namespace ocellus::ops {
namespace {

class RimFinder {
public:
    RimFinder(opencl::Recorder& recorder, const opencl::DeviceImage& input, const RimSearch& search)
        : recorder_(recorder), tile_(recorder.tile()), search_(search), channels_(input.shape.channels),
          levels_(pyramidFor(search, tile_.imageSize, tile_.area, tile_.core)),
          table_(recorder.constants<PyramidLevel>(levels_)), directions_(directionTable(recorder, RayCount, 360)),
          voting_(recorder.program("rims/votes.cl", {opencl::sampleDefine(SampleType::Float32)})),
          refining_(recorder.program("rims/refine.cl")),
          refinements_(recorder.list<rim_kernels::Refinement>(usualLargeCount)), rims_(recorder.list<Rim>(usualCount))
    {
        const LevelGroup tiled = makeLevelGroup(0, std::min<int>(static_cast<int>(levels_.size()), TiledLevels));
        const opencl::DeviceImage base{tiled.samples.id, input.shape};
        const opencl::DeviceImage cleaned = replaceDefects(recorder, input, Defects::PixelsAndLines);
        blurPresentPixels(recorder, cleaned, base, edgeSigma);
        gradientStats_ = measureGradientStats(recorder, base, cleaned);
        fillLevels(tiled);
        searchLevels(tiled);
        if (std::ssize(levels_) > TiledLevels)
            findLargeRims(tiled);
        recorder.endPass();
    }

    opencl::AppendBuffer<Rim> rims() const { return rims_; }

    /// The edges are computed again, since the search's buffers do not outlive its pass.
    opencl::DeviceImage show(HoughView view, const opencl::DeviceImage& input)
    {
        const opencl::DeviceImage shown = recorder_.image({tile_.area.width(), tile_.area.height()});
        int isFirst = 1;
        for (const LevelGroup& group : groups_) {
            if (!group.isSearched())
                continue;
            const auto fractions = bufferFor<float>(group, group.pixels);
            recorder_.launch(voting_, "markEdges", markingGrid(group), group.samples, table_, group.firstSearched,
                             group.stop, channels_, gradientStats_, group.normals);
            if (view == HoughView::Votes)
                recorder_.launch(voting_, "storeVotes", votingGrid(group), group.normals, table_, group.firstSearched,
                                 group.stop, fractions);
            for (int level = group.firstSearched; level < group.stop; ++level)
                recorder_.launch(voting_, "showLevel", voting_.plane(tile_.core.width(), tile_.core.height()),
                                 group.normals, fractions, int{view == HoughView::Votes}, table_, level,
                                 std::exchange(isFirst, 0), tile_.area, tile_.core, shown);
        }
        return isFirst ? input : shown;
    }

private:
    static constexpr std::size_t usualCount = 2048;
    static constexpr std::size_t usualLargeCount = 256;

    /// Pyramid levels that share a buffer: either the tiled ones, or those stored in full.
    struct LevelGroup {
        int first, firstSearched, stop;
        std::size_t pixels;
        opencl::Buffer<float> samples;
        opencl::Buffer<std::array<std::int8_t, 2>> normals;

        bool isTiled() const { return first == 0; }
        bool isSearched() const { return firstSearched < stop; }
    };

    template <typename Element>
    opencl::Buffer<Element> bufferFor(const LevelGroup& group, std::size_t count)
    {
        return group.isTiled() ? recorder_.tileBuffer<Element>(count) : recorder_.buffer<Element>(count);
    }

    template <typename Item>
    opencl::AppendBuffer<Item> listFor(const LevelGroup& group, std::size_t expectedCount)
    {
        return group.isTiled() ? recorder_.tileList<Item>(expectedCount) : recorder_.list<Item>(expectedCount);
    }

    opencl::Grid lanesOver(Size size, int depth = 1) const
    {
        return voting_.plane(ceilDiv(size.width, voting_.parameter("LANES")), size.height, depth);
    }

    /// One launch serves all of a group's levels, with their rows one below the other.
    opencl::Grid markingGrid(const LevelGroup& group) const
    {
        int rows = 0;
        for (int i = group.firstSearched; i < group.stop; ++i)
            rows += levels_[i].stored.height();
        return lanesOver({levels_[group.firstSearched].stored.width(), rows});
    }

    opencl::Grid votingGrid(const LevelGroup& group) const
    {
        const int side = voting_.parameter("TILE");
        int rows = 0;
        for (int i = group.firstSearched; i < group.stop; ++i)
            rows += ceilDiv(levels_[i].core.height(), side);
        return voting_.groups(ceilDiv(levels_[group.firstSearched].core.width(), side), rows);
    }

    LevelGroup makeLevelGroup(int first, int stop)
    {
        LevelGroup group{first, first, stop, levels_[stop - 1].end()};
        while (group.isSearched() && !levels_[group.firstSearched].isSearched())
            ++group.firstSearched;
        group.samples = bufferFor<float>(group, group.pixels * channels_);
        group.normals = bufferFor<std::array<std::int8_t, 2>>(group, group.pixels);
        return groups_.emplace_back(group);
    }

    /// Downsamples the group's first level into the others.
    void fillLevels(const LevelGroup& group)
    {
        for (int i = group.first + 1; i < group.stop; ++i) {
            const Box stored = levels_[i].stored;
            recorder_.launch(voting_, "downsample", lanesOver(stored.size(), channels_), group.samples, group.samples,
                             table_, i, channels_, stored);
        }
    }

    void searchLevels(const LevelGroup& group)
    {
        if (!group.isSearched())
            return;
        const std::size_t searched =
            group.isTiled() ? Shape{tile_.step.width, tile_.step.height}.pixels() : group.pixels;
        const auto centres = listFor<rim_kernels::Centre>(group, searched / 16);
        const auto hypotheses = listFor<rim_kernels::Hypothesis>(group, searched / 32);
        const RimModel& model = search_.model;
        recorder_.launchReduction(voting_, "markEdges", markingGrid(group), group.samples, table_, group.firstSearched,
                                  group.stop, channels_, gradientStats_, group.normals);
        recorder_.launchReduction(voting_, "voteForCentres", votingGrid(group), group.normals, table_,
                                  group.firstSearched, group.stop, model, recorder_.counts(), centres);
        recorder_.launchReduction(voting_, "estimateRadii", voting_.groupsOver(centres.info.capacity), group.normals,
                                  table_, model, recorder_.counts(), centres, hypotheses);
        if (search_.usesConics) {
            const opencl::Program conics = recorder_.program("rims/conics.cl");
            recorder_.launchReduction(conics, "proposeConics", conics.groupsOver(centres.info.capacity), group.normals,
                                      table_, directions_, model, recorder_.counts(), centres, hypotheses);
        }
        recorder_.launchReduction(refining_, "refineHypotheses", refining_.groupsOver(hypotheses.info.capacity),
                                  group.samples, table_, group.first, channels_, gradientStats_, directions_, model,
                                  recorder_.counts(), hypotheses, refinements_, rims_);
    }

    void findLargeRims(const LevelGroup& tiled)
    {
        const LevelGroup whole = makeLevelGroup(TiledLevels, static_cast<int>(levels_.size()));
        const Box part = onLevel(tile_.core, whole.first);
        recorder_.launchReduction(voting_, "downsample", lanesOver(part.size(), channels_), tiled.samples,
                                  whole.samples, table_, whole.first, channels_, part);
        recorder_.endPass();
        fillLevels(whole);
        searchLevels(whole);

        const std::size_t rayCount = std::size_t{refinements_.info.capacity} * RayCount;
        const auto rays = recorder_.buffer<rim_kernels::Ray>(rayCount);
        for (int i = TiledLevels - 1; i >= 0; --i) {
            recorder_.launchReduction(refining_, "castFinerRays", refining_.itemsOver(rayCount), tiled.samples, table_,
                                      i, channels_, gradientStats_, directions_, recorder_.counts(), refinements_,
                                      rays);
            recorder_.endPass();
            recorder_.launch(refining_, "fitFinerRays", refining_.groupsOver(refinements_.info.capacity), table_, i,
                             gradientStats_, directions_, search_.model, recorder_.counts(), refinements_, rays, rims_);
        }
    }

    opencl::Recorder& recorder_;
    opencl::Tile tile_;
    RimSearch search_;
    int channels_;
    std::vector<PyramidLevel> levels_;
    opencl::Buffer<PyramidLevel> table_;
    opencl::Buffer<Direction> directions_;
    opencl::Program voting_, refining_;
    opencl::Buffer<GradientStats> gradientStats_;
    opencl::AppendBuffer<rim_kernels::Refinement> refinements_;
    opencl::AppendBuffer<Rim> rims_;
    std::vector<LevelGroup> groups_;
};

} // namespace

FoundRims findRims(opencl::Recorder& recorder, const opencl::DeviceImage& input, const RimSearch& search,
                   HoughView view)
{
    RimFinder finder(recorder, input, search);
    return {finder.rims(), view == HoughView::Input ? input : finder.show(view, input)};
}

Footprint footprintOf(const RimSearch& search, Size imageSize)
{
    const int coarsestTiled = std::min<int>(static_cast<int>(pyramidFor(search, imageSize).size()), TiledLevels) - 1;
    // The probes for a glow reach furthest from a hypothesis. Each sample interpolates a central difference.
    constexpr int sampleRadius = 2;
    constexpr int downsampleRadius = 4;
    const int onCoarsest =
        static_cast<int>(std::ceil((1 + glowProbeToRadius) * search.model.maxExtent)) + sampleRadius + downsampleRadius;
    return Footprint::around(defectHalo(Defects::PixelsAndLines) + gaussianRadius(edgeSigma) +
                                 (onCoarsest << coarsestTiled),
                             1 << TiledLevels);
}

} // namespace ocellus::ops
