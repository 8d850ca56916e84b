#include "engine/ops/restore/deconvolution.h"

#include "engine/ops/restore/block_convolution.h"

namespace ocellus::ops {
namespace {

using Method = Deconvolution::Method;

GridSize gridOf(Triple size, Triple margin = {})
{
    return {size[0] + 2 * margin[0], size[1] + 2 * margin[1], size[2] + 2 * margin[2]};
}

opencl::Grid voxelsOf(const opencl::Program& program, GridSize size)
{
    return program.plane(size.width, size.height, size.depth);
}

Triple largestSizeOf(std::span<const Psf> psfs)
{
    Triple size{1, 1, 1};
    for (const Psf& psf : psfs)
        size = {std::max(size[0], psf.size.width), std::max(size[1], psf.size.height),
                std::max(size[2], psf.size.depth)};
    return size;
}

/// The Wiener filter reaches much further than its point spread function.
Triple filterSizeOf(const Deconvolution& how)
{
    Triple size = largestSizeOf(how.psfs);
    for (std::size_t axis = 0; axis < size.size() && how.request.method == Method::Wiener; ++axis)
        size.at(axis) =
            axis == 2 && size[2] == 1 ? 1 : std::max(std::min(4 * size.at(axis) + 16, Psf::maxSide), size.at(axis));
    return size;
}

/// A tile wraps only along the axes that it spans.
std::array<BlockConvolution::Border, 3> bordersOf(const Deconvolution& how, const Block& block)
{
    using enum BlockConvolution::Border;
    std::array<BlockConvolution::Border, 3> borders{};
    for (std::size_t axis = 0; axis < borders.size(); ++axis) {
        borders.at(axis) = how.request.method == Method::Wiener ? Reflect : Open;
        if (how.wraps && block.size.at(axis) == block.fullSize.at(axis))
            borders.at(axis) = Wrap;
    }
    return borders;
}

/// Records the deconvolution of one channel after another, in the same buffers.
class ChannelRestorer {
public:
    ChannelRestorer(opencl::Recorder& recorder, const Deconvolution& how, const Block& block,
                    const opencl::DeviceImage& input)
        : recorder_(recorder), how_(how), block_(block), input_(input),
          observing_(recorder.program("restore/observation.cl", {opencl::sampleDefine(input.type)})),
          estimating_(recorder.program("restore/estimate.cl", {opencl::sampleDefine(input.type)})),
          convolution_(recorder, block.size, filterSizeOf(how), bordersOf(how, block)),
          extent_(gridOf(block.size, convolution_.margin())),
          filter_(recorder.tileBuffer<std::array<float, 2>>(convolution_.filterLength())),
          observed_(recorder.tileBuffer<float>(gridOf(block.size).pixels())),
          residual_(recorder.tileBuffer<float>(gridOf(block.size).pixels())),
          estimate_(recorder.tileBuffer<float>(extent_.pixels()))
    {
        const bool extrapolates = how.request.method == Method::Regularised;
        for (Floats& buffer : extrapolated_)
            buffer = extrapolates ? recorder.tileBuffer<float>(extent_.pixels()) : estimate_;
        if (how.request.method == Method::Wiener)
            laplacian_ = recorder.tileBuffer<std::array<float, 2>>(convolution_.filterLength());
    }

    void restore(int channel, opencl::Buffer<DeconvolutionLevels> levels, const opencl::DeviceImage& output)
    {
        const Psf& psf = how_.psfs.at(channel);
        const bool isWiener = how_.request.method == Method::Wiener;
        recorder_.launch(observing_, "prepareObservation", voxelsOf(observing_, gridOf(block_.size)), input_, block_,
                         channel, levels, how_.request.method == Method::Plain ? INFINITY : psf.sharpness(),
                         isWiener ? 0.0F : NAN, observed_);
        convolution_.transformFilter(psf, filter_, {levels});
        if (isWiener)
            applyWienerFilter(psf, levels);
        else
            iterate(levels);
        recorder_.launch(estimating_, "storeEstimate", voxelsOf(estimating_, gridOf(block_.size)), estimate_, input_,
                         block_, channel, convolution_.margin(), levels, output);
    }

    /// Adds the light of the channel that was last restored to its totals.
    opencl::Buffer<std::uint32_t> sumIntensity(opencl::Buffer<DeconvolutionLevels> levels)
    {
        const bool isWiener = how_.request.method == Method::Wiener;
        if (!isWiener)
            convolution_.blur(estimate_, filter_, {levels}, StoreResult, observed_, residual_);
        const int groups = estimating_.parameter("GROUPS");
        const auto totals = recorder_.filledBuffer(std::size_t{2} * groups, 0);
        recorder_.launchReduction(estimating_, "sumIntensity", estimating_.groups(groups), observed_,
                                  isWiener ? observed_ : residual_, estimate_, block_, convolution_.margin(), levels,
                                  totals);
        return totals;
    }

    void keepIntensity(int channel, opencl::Buffer<DeconvolutionLevels> levels, opencl::Buffer<std::uint32_t> totals,
                       const opencl::DeviceImage& output)
    {
        const auto scale = recorder_.buffer<float>(1);
        recorder_.launch(estimating_, "findIntensityScale", estimating_.groups(1), totals,
                         estimating_.parameter("GROUPS"), scale);
        recorder_.launch(estimating_, "scaleIntensity", voxelsOf(estimating_, gridOf(block_.size)), output, block_,
                         channel, levels, scale);
    }

private:
    using Floats = BlockConvolution::Floats;

    void iterate(opencl::Buffer<DeconvolutionLevels> levels)
    {
        const opencl::Grid grid = voxelsOf(estimating_, extent_);
        recorder_.launch(estimating_, "startEstimate", grid, observed_, block_.size, convolution_.margin(), levels,
                         estimate_, extrapolated_[0]);
        for (int round = 0; round < (how_.request.rounds >= 0 ? how_.request.rounds : int{MaxRounds}); ++round) {
            const Floats current = extrapolated_.at(round % 2);
            const Floats next = extrapolated_.at(1 - round % 2);
            convolution_.blur(current, filter_, {levels, round}, StoreResidual, observed_, residual_);
            convolution_.blurBack(residual_, filter_, {levels, round}, CorrectEstimate, current, next);
            if (how_.request.method == Method::Regularised)
                recorder_.launch(estimating_, "regulariseEstimate", grid, observed_, block_.size, convolution_.margin(),
                                 levels, round, how_.zWeight, current, next, estimate_);
        }
    }

    void applyWienerFilter(const Psf& psf, opencl::Buffer<DeconvolutionLevels> levels)
    {
        const double alongZ = psf.size.depth > 1 ? how_.zWeight * how_.zWeight : 0;
        const Psf stencil = Psf::sampled({3, 3, psf.size.depth > 1 ? 3 : 1}, [alongZ](int x, int y, int z) {
            if (x == 0 && y == 0)
                return z == 0 ? 4 + 2 * alongZ : -alongZ;
            return z == 0 && x * y == 0 ? -1.0 : 0;
        });
        convolution_.transformFilter(stencil, laplacian_, {levels});
        const std::size_t length = convolution_.filterLength();
        recorder_.launch(estimating_, "makeWienerFilter", estimating_.itemsOver(length), filter_, laplacian_,
                         static_cast<std::uint32_t>(length), convolution_.gain(), levels);
        convolution_.blur(observed_, filter_, {levels}, StoreResult, observed_, estimate_);
    }

    opencl::Recorder& recorder_;
    const Deconvolution& how_;
    Block block_;
    opencl::DeviceImage input_;
    opencl::Program observing_, estimating_;
    BlockConvolution convolution_;
    GridSize extent_; ///< Of the estimate
    BlockConvolution::Spectrum filter_, laplacian_;
    Floats observed_, residual_, estimate_;
    std::array<Floats, 2> extrapolated_; ///< They take turns. Without extrapolation, both are the estimate.
};

std::vector<opencl::Buffer<DeconvolutionLevels>> measureLevels(opencl::Recorder& recorder, const Deconvolution& how,
                                                               const Block& block, const opencl::DeviceImage& input)
{
    const opencl::Program program = recorder.program("restore/observation.cl", {opencl::sampleDefine(input.type)});
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(gridOf(block.fullSize).pixels(), LevelSamples));
    std::vector<std::pair<opencl::Buffer<std::array<float, 2>>, opencl::Buffer<std::uint32_t>>> sampled;
    for (int channel = 0; channel < std::ssize(how.psfs); ++channel) {
        const auto& [samples, largest] =
            sampled.emplace_back(recorder.buffer<std::array<float, 2>>(count), recorder.filledBuffer(1, 0));
        recorder.launchReduction(program, "sampleLevels", program.groupsOver(gridOf(block.size).rows()), input, block,
                                 channel, count, samples, largest);
    }
    recorder.endPass();
    std::vector<opencl::Buffer<DeconvolutionLevels>> levels;
    for (const auto& [samples, largest] : sampled)
        recorder.launch(program, "measureLevels", program.groups(1), samples, count, largest, how.request,
                        levels.emplace_back(recorder.buffer<DeconvolutionLevels>(1)));
    return levels;
}

} // namespace

Triple Deconvolution::halo() const
{
    constexpr int minHalo = 12;
    Triple halo = largestSizeOf(psfs);
    for (int& side : halo)
        side = std::max(3 * side / 2, minHalo);
    return halo;
}

std::vector<opencl::Buffer<DeconvolutionLevels>> deconvolve(opencl::Recorder& recorder, const Deconvolution& how,
                                                            const Block& block, const opencl::DeviceImage& input,
                                                            const opencl::DeviceImage& output)
{
    std::vector<opencl::Buffer<DeconvolutionLevels>> levels = measureLevels(recorder, how, block, input);
    ChannelRestorer restorer(recorder, how, block, input);
    std::vector<opencl::Buffer<std::uint32_t>> totals;
    for (int channel = 0; channel < std::ssize(levels); ++channel) {
        restorer.restore(channel, levels[channel], output);
        if (how.isRescaled())
            totals.push_back(restorer.sumIntensity(levels[channel]));
    }
    if (how.isRescaled())
        recorder.endPass();
    for (int channel = 0; channel < std::ssize(totals); ++channel)
        restorer.keepIntensity(channel, levels[channel], totals[channel], output);
    return levels;
}

void showPsfs(opencl::Recorder& recorder, const Deconvolution& how, const Block& block,
              const opencl::DeviceImage& output)
{
    const opencl::Program program = recorder.program("restore/estimate.cl", {opencl::sampleDefine(output.type)});
    for (int channel = 0; const Psf& psf : how.psfs)
        recorder.launch(program, "showPsf", voxelsOf(program, gridOf(block.size)),
                        recorder.constants<float>(psf.values), psf.size, UINT8_MAX / std::ranges::max(psf.values),
                        block, channel++, output);
}

} // namespace ocellus::ops
