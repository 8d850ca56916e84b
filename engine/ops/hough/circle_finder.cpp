#include "engine/ops/hough/circle_finder.h"

#include "engine/ops/common/defects.h"
#include "engine/ops/common/directions.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "kernels/hough/circle_rules.h"
#include "kernels/hough/edge_rules.h"

#include <utility>

namespace ocellus {
namespace {

// As in kernels/hough/circle_*.cl.
struct Centre {
    std::int32_t x, y, level;
};

struct Guess {
    Centre centre;
    float radius;
};

struct alignas(8) Descent {
    std::array<float, 8> fit;
    Guess guess;
    std::array<std::int32_t, 3> rim;
    std::int32_t level, going;
};

struct Candidate {
    Circle circle;
    float merit;
};

using Ray = std::array<float, 4>;

class CircleFinder {
public:
    CircleFinder(Recorder& recorder, const DeviceImage& input, const CircleSearch& search)
        : recorder_(recorder), tile_(recorder.tile()), search_(search), channels_(input.shape.channels),
          levels_(pyramidFor(search, tile_.picture, tile_.area)), table_(recorder.constants<PyramidLevel>(levels_)),
          directions_(directionTable(recorder, RayCount, 360)),
          voting_(recorder.program("hough/circle_votes.cl", {sampleDefine(SampleType::Float32)})),
          fitting_(recorder.program("hough/circle_fit.cl")), descents_(recorder.list<Descent>(usualLargeCount)),
          fitted_(recorder, usualCount)
    {
        const Storey tiled = makeStorey(0, std::min<int>(std::ssize(levels_), TiledLevels));
        const DeviceImage base{tiled.samples.id, input.shape};
        const DeviceImage mended = replaceDefects(recorder, input, Defects::PixelsAndLines);
        blurPresentPixels(recorder, mended, base, edgeBlur);
        slopes_ = measureSlopes(recorder, base, mended);
        fillLevels(tiled);
        searchLevels(tiled);
        if (std::ssize(levels_) > TiledLevels)
            findLargeCircles(tiled);
        recorder.endPass();
    }

    DeviceList<Circle> distinctCircles()
    {
        const DeviceList<SortKey> byRow = sortKeys(recorder_, {fitted_.keys, fitted_.list.info});
        const RankedList<Circle> distinct(recorder_, byRow.info.capacity);
        recorder_.launch(fitting_, "dropTwins", fitting_.itemsOver(byRow.info.capacity), recorder_.counts(),
                         fitted_.list.items, byRow, distinct.list, distinct.keys);
        return strongestFirst(recorder_, distinct);
    }

    /// The edges are marked again, since those of the search were only for its pass.
    DeviceImage show(HoughView view, const DeviceImage& input)
    {
        const DeviceImage shown = recorder_.image({tile_.area.width(), tile_.area.height()});
        int isFirst = 1;
        for (const Storey& storey : storeys_) {
            const auto shares = bufferFor<float>(storey, storey.pixels);
            forEachSearched(storey, [&](int level, const Box& part, const Grid& marking, const Grid& voting) {
                recorder_.launch(voting_, "markEdges", marking, storey.samples, table_, level, channels_, slopes_,
                                 storey.normals);
                if (view == HoughView::Votes)
                    recorder_.launch(voting_, "keepVotes", voting, storey.normals, table_, level, part, shares);
                recorder_.launch(voting_, "showLevel", voting_.plane(tile_.core.width(), tile_.core.height()),
                                 storey.normals, shares, int{view == HoughView::Votes}, table_, level,
                                 std::exchange(isFirst, 0), tile_.area, tile_.core, shown);
            });
        }
        return isFirst ? input : shown;
    }

private:
    static constexpr std::size_t usualCount = 2048;
    static constexpr std::size_t usualLargeCount = 64;

    /// The levels that lie in one buffer: the tiled ones, or those that are held whole.
    struct Storey {
        int first, stop;
        std::size_t pixels;
        Buffer<float> samples;
        Buffer<std::array<std::int8_t, 2>> normals;

        bool isTiled() const { return first == 0; }
    };

    template <typename Element>
    Buffer<Element> bufferFor(const Storey& storey, std::size_t count)
    {
        return storey.isTiled() ? recorder_.tileBuffer<Element>(count) : recorder_.buffer<Element>(count);
    }

    template <typename Item>
    DeviceList<Item> listFor(const Storey& storey, std::size_t guess)
    {
        return storey.isTiled() ? recorder_.tileList<Item>(guess) : recorder_.list<Item>(guess);
    }

    Grid lanesOver(const Box& box, int depth = 1) const
    {
        return voting_.plane(partsOf(box.width(), voting_.shape("LANES")), box.height(), depth);
    }

    Storey makeStorey(int first, int stop)
    {
        Storey storey{first, stop, levels_[stop - 1].end()};
        storey.samples = bufferFor<float>(storey, storey.pixels * channels_);
        storey.normals = bufferFor<std::array<std::int8_t, 2>>(storey, storey.pixels);
        return storeys_.emplace_back(storey);
    }

    /// Calls `visit(level, part, marking, voting)` with the part that this tile searches, and the grids for that.
    template <typename Visit>
    void forEachSearched(const Storey& storey, Visit visit) const
    {
        const int block = voting_.shape("TILE");
        for (int i = storey.first; i < storey.stop; ++i) {
            const Box held = levels_[i].held;
            const Box part = storey.isTiled() ? onLevel(tile_.core, i) : held;
            if (levels_[i].isSearched())
                visit(i, part, lanesOver(held),
                      voting_.groups(partsOf(part.width(), block), partsOf(part.height(), block)));
        }
    }

    /// From the storey's first level.
    void fillLevels(const Storey& storey)
    {
        for (int i = storey.first + 1; i < storey.stop; ++i) {
            const Box held = levels_[i].held;
            recorder_.launch(voting_, "halve", lanesOver(held, channels_), storey.samples, storey.samples, table_, i,
                             channels_, held);
        }
    }

    void searchLevels(const Storey& storey)
    {
        const auto normals = storey.normals;
        const std::size_t searched =
            storey.isTiled() ? Shape{tile_.step.width, tile_.step.height}.pixels() : storey.pixels;
        const auto centres = listFor<Centre>(storey, searched / 16);
        const auto guesses = listFor<Guess>(storey, searched / 32);
        forEachSearched(storey, [&](int level, const Box& part, const Grid& marking, const Grid& voting) {
            recorder_.survey(voting_, "markEdges", marking, storey.samples, table_, level, channels_, slopes_, normals);
            recorder_.survey(voting_, "voteForCentres", voting, normals, table_, level, part, search_.leastScore,
                             recorder_.counts(), centres);
        });
        recorder_.survey(voting_, "guessRadii", voting_.groupsOver(centres.info.capacity), normals, table_,
                         search_.leastScore, recorder_.counts(), centres, guesses);
        recorder_.survey(fitting_, "fitCircles", fitting_.groupsOver(guesses.info.capacity), storey.samples, table_,
                         storey.first, channels_, slopes_, directions_, search_, recorder_.counts(), guesses, descents_,
                         fitted_.list, fitted_.keys);
    }

    void findLargeCircles(const Storey& tiled)
    {
        const Storey whole = makeStorey(TiledLevels, static_cast<int>(levels_.size()));
        const Box part = onLevel(tile_.core, whole.first);
        recorder_.survey(voting_, "halve", lanesOver(part, channels_), tiled.samples, whole.samples, table_,
                         whole.first, channels_, part);
        recorder_.endPass();
        fillLevels(whole);
        searchLevels(whole);

        const std::size_t rayCount = std::size_t{descents_.info.capacity} * RayCount;
        const auto rays = recorder_.buffer<Ray>(rayCount);
        for (int i = TiledLevels - 1; i >= 0; --i) {
            recorder_.survey(fitting_, "castFinerRays", fitting_.itemsOver(rayCount), tiled.samples, table_, i,
                             channels_, onLevel(tile_.core, i), slopes_, directions_, recorder_.counts(), descents_,
                             rays);
            recorder_.endPass();
            recorder_.launch(fitting_, "fitFinerRays", fitting_.groupsOver(descents_.info.capacity), table_, i, slopes_,
                             directions_, search_, recorder_.counts(), descents_, rays, fitted_.list, fitted_.keys);
        }
    }

    Recorder& recorder_;
    Tile tile_;
    CircleSearch search_;
    int channels_;
    std::vector<PyramidLevel> levels_;
    Buffer<PyramidLevel> table_;
    Buffer<Direction> directions_;
    Program voting_, fitting_;
    Buffer<SlopeLevels> slopes_;
    DeviceList<Descent> descents_;
    RankedList<Candidate> fitted_;
    std::vector<Storey> storeys_;
};

} // namespace

FoundCircles findCircles(Recorder& recorder, const DeviceImage& input, const CircleSearch& search, HoughView view)
{
    CircleFinder finder(recorder, input, search);
    return {finder.distinctCircles(), view == HoughView::Picture ? input : finder.show(view, input)};
}

} // namespace ocellus
