#include "engine/runtime/stitching.h"

#include "engine/data/opencv_view.h"
#include "engine/ops/stitch/stitch.h"
#include "engine/platform/host_limits.h"
#include "engine/runtime/frame_execution.h"
#include "engine/runtime/mosaic_source.h"
#include "engine/runtime/pipeline_resolver.h"

namespace ocellus::runtime {
namespace {

/// Reads the tiles, applies the earlier steps to them, and finds their points.
class TileReader {
public:
    TileReader(JobContext& context, const Pipeline& before)
        : context_(context), resolver_(context, before), stepIndex_(static_cast<int>(before.size())),
          planes_(context.job().source->framesPerStack(context.job().frames)),
          set_(std::make_shared<stitch::TileSet>(std::min({std::size_t{1} << 29, platform::hostMemory().bytes / 8,
                                                           context.resources.budget.limit().value_or(SIZE_MAX) / 4})))
    {
        set_->tiles.resize(context.job().frames.size() / planes_);
        set_->isCancelled = context.cancellationCheck();
    }

    Task run()
    {
        co_await resolver_.start();
        int tile = 0;
        // The first tile that can be read decides the format and the settings.
        for (; tile < set_->count() && frames_.empty(); ++tile)
            co_await readOrSkip(tile);
        constexpr std::size_t bytesAtOnce = std::size_t{256} << 20;
        const auto atOnce = static_cast<int>(
            std::clamp<std::size_t>(bytesAtOnce / (set_->format.bytes() + 1), 1, context_.resources.decoderCount));
        for (; tile < set_->count(); ++tile) {
            co_await until([=, this] { return tile - done_ < atOnce; });
            context_.tasks.add(readOrSkip(tile));
        }
        co_await until([this] { return done_ == set_->count(); });
    }

    const std::shared_ptr<stitch::TileSet>& set() const { return set_; }

    /// Of the first tile, without pixels. Empty if no tile could be read.
    const std::vector<Frame>& frames() const { return frames_; }

private:
    Task readOrSkip(int tile)
    {
        try {
            co_await read(tile);
        } catch (const Error& error) {
            if (!context_.job().onSkipped || error.kind() != ErrorKind::File)
                throw;
            set_->tiles[tile] = {fmt::format("frame {}", firstFrameOf(tile))};
            context_.deliver([error, index = firstFrameOf(tile)](const Job& job) { job.onSkipped(index, error); });
        }
        context_.reportSpans(firstFrameOf(tile));
        context_.reportProgress({Progress::Unit::Tiles, ++done_, set_->count()});
    }

    int firstFrameOf(int tile) const { return context_.job().frames.begin + tile * planes_; }

    Task read(int tile)
    {
        ExecutorResources& resources = context_.resources;
        std::vector<Frame> frames;
        Image projection;
        for (int plane = 0; plane < planes_; ++plane) {
            const auto decode = [index = firstFrameOf(tile) + plane](const Job& job) {
                Frame frame = job.source->read(index, allocateOnHeap);
                job.overrides.calibrate(frame);
                frame.image = frame.image.as(deviceTypeOf(frame.image.type()));
                return frame;
            };
            std::future<Frame> decoding = context_.runOn(
                context_.job().source->isSequential() ? resources.videoDecoder : resources.decoders, decode);
            FrameState state;
            state.result.frame = co_await decoding;
            co_await filter(state);
            const auto keep = [set = set_, tile, projection, image = state.result.image,
                               isPinned = state.result.image.memory() !=
                                          state.result.frame.image.memory()](const Job& /*job*/) {
                const Image own = isPinned ? image.clone() : image;
                set->tiles[tile].planes.push_back(set->store.add(own));
                return projection.empty() ? own : fromMat(cv::max(asMat(projection), asMat(own)));
            };
            std::future<Image> keeping = context_.runOn(resources.decoders, keep);
            projection = co_await keeping;
            Frame& frame = frames.emplace_back(state.result.frame);
            frame.pixelSize = state.result.imagePixelSize();
            frame.image = {};
        }
        if (frames_.empty())
            frames_ = frames;
        co_await describe(tile, frames.front(), projection);
    }

    Task filter(FrameState& state)
    {
        FrameResult& result = state.result;
        result.image = result.frame.image;
        if (frames_.empty() && resolver_.dependsOn(result.frame))
            co_await resolver_.resolveFor(result.frame, {});
        const plan::StepRange steps{resolver_.pipeline()};
        const FrameDestination destination{.wantsPixels = true, .onEnqueued = [] {}};
        if (std::ranges::any_of(steps.list, &Step::enabled))
            co_await executeFrame(context_, steps, state, destination);
        if (set_->format.bytes() == 0)
            ops::checkTileFormat(set_->format = result.image.format());
        if (const auto [shape, type] = result.image.format(); result.image.format() != set_->format)
            throw Error(ErrorKind::Usage,
                        "tiles must have one size and type, but \"{}\" is {}×{}×{} {}, unlike the first",
                        result.frame.source, shape.width, shape.height, shape.channels, nameOf(type));
    }

    Task describe(int tile, const Frame& frame, const Image& projection)
    {
        stitch::Tile& own = set_->tiles[tile];
        own.source = frame.source;
        if (const auto position = frame.series ? frame.series->acquisition.stagePosition : std::nullopt;
            position && frame.pixelSize)
            own.stagePosition = {(*position)[0] / frame.pixelSize->x, (*position)[1] / frame.pixelSize->y};
        FrameState state{{frame, projection}};
        const plan::StepRange steps{{ops::tileFeaturesStep()}, stepIndex_};
        const FrameDestination destination{.wantsPixels = true, .onEnqueued = [] {}};
        co_await executeFrame(context_, steps, state, destination);
        const auto keep = [set = set_, tile, projection, found = state.result](const Job& /*job*/) {
            stitch::Tile& kept = set->tiles[tile];
            kept.projection = kept.planes.size() == 1 ? kept.planes.front() : set->store.add(projection);
            ops::addFeatures(*set, tile, found.image, found.detections);
        };
        std::future<void> keeping = context_.runOn(context_.resources.decoders, keep);
        co_await keeping;
    }

    JobContext& context_;
    PipelineResolver resolver_;
    int stepIndex_, planes_;
    int done_ = 0;
    std::shared_ptr<stitch::TileSet> set_;
    std::vector<Frame> frames_;
};

void checkSteps(const Pipeline& pipeline, int stepIndex)
{
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        const OperationInfo& operation = *pipeline[index].operation;
        if (pipeline[index].enabled && index < stepIndex && operation.role != OperationInfo::Role::Filter)
            throw Error(ErrorKind::Usage, "only filters can work on the tiles. Put {} after this step.",
                        operation.name);
        if (pipeline[index].enabled && index > stepIndex && operation.joinsTiles)
            throw Error(ErrorKind::Usage, "a pipeline can stitch only once");
    }
}

Task stitchTiles(JobContext& context, CachedMosaic& mosaic)
{
    TileReader reader(context, {mosaic.steps.begin(), mosaic.steps.end() - 1});
    co_await reader.run();
    if (reader.frames().empty())
        throw Error(ErrorKind::File, "none of the tiles could be read");
    const Settings& settings = mosaic.steps.back().settings;
    const MosaicSource::Options options{settings[ops::correctsShading], settings[ops::writesPyramid],
                                        mosaic.hasLaterSteps, context.job().stop};
    const auto place = [set = reader.set(), frames = reader.frames(), options](const Job& /*job*/) {
        return std::make_shared<MosaicSource>(set, frames, options);
    };
    const Clock::time_point start = Clock::now();
    std::future<std::shared_ptr<MosaicSource>> placing = context.runOn(context.resources.decoders, place);
    mosaic.stitched = co_await placing;
    reader.set()->isCancelled = {}; // A later preview may use it.
    if (context.isTimed())
        context.spans[mosaic.frames.begin].push_back(
            {Lane::Decode, "place tiles", start, Clock::now(), mosaic.frames.begin});
}

} // namespace

Task replaceTilesByMosaic(JobContext& context, Pipeline& pipeline, int stepIndex)
{
    const Job& job = context.job();
    const std::span<Step> later = std::span(pipeline).subspan(stepIndex + 1);
    CachedMosaic mosaic{job.source,
                        job.frames,
                        job.overrides,
                        {pipeline.begin(), pipeline.begin() + stepIndex + 1},
                        std::ranges::any_of(later, &Step::enabled)};
    mosaic.overrides.regions.clear();
    CachedMosaic& cached = context.resources.mosaic;
    const auto keyOf = [](const CachedMosaic& any) {
        return std::tie(any.source, any.frames, any.overrides, any.steps, any.hasLaterSteps);
    };
    try {
        checkSteps(pipeline, stepIndex);
        if (job.frames.end == FrameSource::unknownCount)
            throw Error(ErrorKind::Usage, "it needs to know the number of tiles. Give --frames.");
        if (job.reuse != Reuse::Nothing && keyOf(cached) == keyOf(mosaic))
            mosaic = cached;
        else
            co_await stitchTiles(context, mosaic);
    } catch (const Error& error) {
        throw error.step() ? error : error.inStep(stepIndex, pipeline[stepIndex].operation->name);
    }
    if (job.reuse != Reuse::Nothing)
        cached = mosaic;
    for (Step& step : std::span(pipeline).first(stepIndex + 1))
        step.enabled = false;

    FrameRange planes{job.frames.begin, job.frames.begin + mosaic.stitched->frameCount()};
    // A preview shows one image, so without a volume step it needs only the middle plane.
    if (job.reuse != Reuse::Nothing && ops::outputKindOf(pipeline) == ops::OutputKind::Frames)
        planes = {planes.begin + planes.size() / 2, planes.begin + planes.size() / 2 + 1};
    context.replaceSource(mosaic.stitched, planes);
}

} // namespace ocellus::runtime
