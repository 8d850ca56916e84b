#include "engine/ops/hough/circle_finder.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/hough/circle_kernels.h"
#include "kernels/hough/circle_constants.h"
#include "kernels/hough/edge_constants.h"

#include <utility>

namespace ocellus::ops {
namespace {

class CircleFinder {
public:
    CircleFinder(opencl::Recorder& recorder, const opencl::DeviceImage& input, const CircleSearch& search)
        : recorder_(recorder), tile_(recorder.tile()), search_(search), channels_(input.shape.channels),
          levels_(pyramidFor(search, tile_.imageSize, tile_.area)), table_(recorder.constants<PyramidLevel>(levels_)),
          directions_(directionTable(recorder, RayCount, 360)),
          voting_(recorder.program("hough/circle_votes.cl", {opencl::sampleDefine(SampleType::Float32)})),
          fitting_(recorder.program("hough/circle_fit.cl")),
          refinements_(recorder.list<circle_kernels::Refinement>(usualLargeCount)), fitted_(recorder, usualCount)
    {
        const LevelGroup tiled = makeLevelGroup(0, std::min<int>(std::ssize(levels_), TiledLevels));
        const opencl::DeviceImage base{tiled.samples.id, input.shape};
        const opencl::DeviceImage cleaned = replaceDefects(recorder, input, Defects::PixelsAndLines);
        blurPresentPixels(recorder, cleaned, base, edgeSigma);
        gradientStats_ = measureGradientStats(recorder, base, cleaned);
        fillLevels(tiled);
        searchLevels(tiled);
        if (std::ssize(levels_) > TiledLevels)
            findLargeCircles(tiled);
        recorder.endPass();
    }

    opencl::AppendBuffer<Circle> distinctCircles()
    {
        const opencl::AppendBuffer<SortKey> byRow = sortKeys(recorder_, {fitted_.keys, fitted_.list.info});
        const RankedList<Circle> distinct(recorder_, byRow.info.capacity);
        recorder_.launch(fitting_, "dropDuplicates", fitting_.itemsOver(byRow.info.capacity), recorder_.counts(),
                         fitted_.list.items, byRow, distinct.list, distinct.keys);
        return strongestFirst(recorder_, distinct);
    }

    /// The edges are computed again, since the search's buffers do not outlive its pass.
    opencl::DeviceImage show(HoughView view, const opencl::DeviceImage& input)
    {
        const opencl::DeviceImage shown = recorder_.image({tile_.area.width(), tile_.area.height()});
        int isFirst = 1;
        for (const LevelGroup& group : groups_) {
            const auto fractions = bufferFor<float>(group, group.pixels);
            forEachSearched(
                group, [&](int level, const Box& part, const opencl::Grid& marking, const opencl::Grid& voting) {
                    recorder_.launch(voting_, "markEdges", marking, group.samples, table_, level, channels_,
                                     gradientStats_, group.normals);
                    if (view == HoughView::Votes)
                        recorder_.launch(voting_, "storeVotes", voting, group.normals, table_, level, part, fractions);
                    recorder_.launch(voting_, "showLevel", voting_.plane(tile_.core.width(), tile_.core.height()),
                                     group.normals, fractions, int{view == HoughView::Votes}, table_, level,
                                     std::exchange(isFirst, 0), tile_.area, tile_.core, shown);
                });
        }
        return isFirst ? input : shown;
    }

private:
    static constexpr std::size_t usualCount = 2048;
    static constexpr std::size_t usualLargeCount = 64;

    /// Pyramid levels that share a buffer: either the tiled ones, or those stored in full.
    struct LevelGroup {
        int first, stop;
        std::size_t pixels;
        opencl::Buffer<float> samples;
        opencl::Buffer<std::array<std::int8_t, 2>> normals;

        bool isTiled() const { return first == 0; }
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

    opencl::Grid lanesOver(const Box& box, int depth = 1) const
    {
        return voting_.plane(ceilDiv(box.width(), voting_.parameter("LANES")), box.height(), depth);
    }

    LevelGroup makeLevelGroup(int first, int stop)
    {
        LevelGroup group{first, stop, levels_[stop - 1].end()};
        group.samples = bufferFor<float>(group, group.pixels * channels_);
        group.normals = bufferFor<std::array<std::int8_t, 2>>(group, group.pixels);
        return groups_.emplace_back(group);
    }

    /// Calls `visit(level, part, marking, voting)` with this tile's part of each searched level, and its launch grids.
    template <typename Visit>
    void forEachSearched(const LevelGroup& group, Visit visit) const
    {
        const int block = voting_.parameter("TILE");
        for (int i = group.first; i < group.stop; ++i) {
            const Box stored = levels_[i].stored;
            const Box part = group.isTiled() ? onLevel(tile_.core, i) : stored;
            if (levels_[i].isSearched())
                visit(i, part, lanesOver(stored),
                      voting_.groups(ceilDiv(part.width(), block), ceilDiv(part.height(), block)));
        }
    }

    /// Downsamples the group's first level into the others.
    void fillLevels(const LevelGroup& group)
    {
        for (int i = group.first + 1; i < group.stop; ++i) {
            const Box stored = levels_[i].stored;
            recorder_.launch(voting_, "downsample", lanesOver(stored, channels_), group.samples, group.samples, table_,
                             i, channels_, stored);
        }
    }

    void searchLevels(const LevelGroup& group)
    {
        const auto normals = group.normals;
        const std::size_t searched =
            group.isTiled() ? Shape{tile_.step.width, tile_.step.height}.pixels() : group.pixels;
        const auto centres = listFor<circle_kernels::Centre>(group, searched / 16);
        const auto hypotheses = listFor<circle_kernels::Hypothesis>(group, searched / 32);
        forEachSearched(group,
                        [&](int level, const Box& part, const opencl::Grid& marking, const opencl::Grid& voting) {
                            recorder_.launchReduction(voting_, "markEdges", marking, group.samples, table_, level,
                                                      channels_, gradientStats_, normals);
                            recorder_.launchReduction(voting_, "voteForCentres", voting, normals, table_, level, part,
                                                      search_.minScore, recorder_.counts(), centres);
                        });
        recorder_.launchReduction(voting_, "estimateRadii", voting_.groupsOver(centres.info.capacity), normals, table_,
                                  search_.minScore, recorder_.counts(), centres, hypotheses);
        recorder_.launchReduction(fitting_, "fitCircles", fitting_.groupsOver(hypotheses.info.capacity), group.samples,
                                  table_, group.first, channels_, gradientStats_, directions_, search_,
                                  recorder_.counts(), hypotheses, refinements_, fitted_.list, fitted_.keys);
    }

    void findLargeCircles(const LevelGroup& tiled)
    {
        const LevelGroup whole = makeLevelGroup(TiledLevels, static_cast<int>(levels_.size()));
        const Box part = onLevel(tile_.core, whole.first);
        recorder_.launchReduction(voting_, "downsample", lanesOver(part, channels_), tiled.samples, whole.samples,
                                  table_, whole.first, channels_, part);
        recorder_.endPass();
        fillLevels(whole);
        searchLevels(whole);

        const std::size_t rayCount = std::size_t{refinements_.info.capacity} * RayCount;
        const auto rays = recorder_.buffer<circle_kernels::Ray>(rayCount);
        for (int i = TiledLevels - 1; i >= 0; --i) {
            recorder_.launchReduction(fitting_, "castFinerRays", fitting_.itemsOver(rayCount), tiled.samples, table_, i,
                                      channels_, onLevel(tile_.core, i), gradientStats_, directions_,
                                      recorder_.counts(), refinements_, rays);
            recorder_.endPass();
            recorder_.launch(fitting_, "fitFinerRays", fitting_.groupsOver(refinements_.info.capacity), table_, i,
                             gradientStats_, directions_, search_, recorder_.counts(), refinements_, rays, fitted_.list,
                             fitted_.keys);
        }
    }

    opencl::Recorder& recorder_;
    opencl::Tile tile_;
    CircleSearch search_;
    int channels_;
    std::vector<PyramidLevel> levels_;
    opencl::Buffer<PyramidLevel> table_;
    opencl::Buffer<Direction> directions_;
    opencl::Program voting_, fitting_;
    opencl::Buffer<GradientStats> gradientStats_;
    opencl::AppendBuffer<circle_kernels::Refinement> refinements_;
    RankedList<circle_kernels::Candidate> fitted_;
    std::vector<LevelGroup> groups_;
};

} // namespace

FoundCircles findCircles(opencl::Recorder& recorder, const opencl::DeviceImage& input, const CircleSearch& search,
                         HoughView view)
{
    CircleFinder finder(recorder, input, search);
    return {finder.distinctCircles(), view == HoughView::Input ? input : finder.show(view, input)};
}

} // namespace ocellus::ops
