#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/restore/psf.h"

namespace ocellus::ops {

/// One number for each of x, y and z.
using Triple = std::array<std::int32_t, 3>;

/// The part of an image or a volume that is on the device. Mirrors kernels/restore/block.cl.
struct Block {
    Triple size, origin;
    Triple coreStart, coreEnd;
    Triple fullSize;
    std::int32_t pixelStride, channelStride;
};

/// What is measured on one channel before it is deconvolved. Mirrors kernels/restore/levels.cl.
struct DeconvolutionLevels {
    float offset = 0, noise = 0, saturation = 0, pedestal = 0, start = 0, smoothing = 0;
    std::int32_t rounds = 0;
};

/// How to deconvolve an image or a volume.
struct Deconvolution {
    enum class Method : std::int32_t { Regularised, Plain, Wiener };

    /// The user's choices. A negative number means automatic. Mirrors kernels/restore/observation.cl.
    struct Request {
        Method method = Method::Regularised;
        std::int32_t rounds = -1;
        float smoothing = -1, offset = -1;
    };

    Request request;
    std::vector<Psf> psfs; ///< One for each channel
    bool wraps = false;
    float zWeight = 0; ///< Of a difference between slices, relative to one between pixels

    /// How far beyond its core a tile must reach for its edge to leave no seam.
    Triple halo() const;

    /// Whether the result is scaled to the observation's total. Plain rounds that wrap keep it by themselves.
    bool isRescaled() const { return request.method != Method::Plain || !wraps; }
};

/// Writes each channel of `input`, laid out as `block` says, to `output`. Returns each channel's levels.
std::vector<opencl::Buffer<DeconvolutionLevels>> deconvolve(opencl::Recorder& recorder, const Deconvolution& how,
                                                            const Block& block, const opencl::DeviceImage& input,
                                                            const opencl::DeviceImage& output);

/// Draws each channel's point spread function instead.
void showPsfs(opencl::Recorder& recorder, const Deconvolution& how, const Block& block,
              const opencl::DeviceImage& output);

namespace reference {

/// In double precision, with one FFT of the whole.
std::vector<Image> deconvolve(const Deconvolution& how, std::span<const Image> slices);

} // namespace reference
} // namespace ocellus::ops
