#pragma once

#include "engine/ops/restore/deconvolution.h"
#include "kernels/restore/restore_constants.h"

namespace ocellus::ops {

/// Records FFT convolutions between an observation and its estimate, which has a margin around it.
class BlockConvolution {
public:
    using Floats = opencl::Buffer<float>;
    using Spectrum = opencl::Buffer<std::array<float, 2>>;

    /// What lies beyond the observation along an axis. Only an open border gives the estimate a margin.
    enum class Border { Open, Wrap, Reflect };

    /// A launch of round -1 always runs. Others do nothing once the levels say that enough rounds are done.
    struct Round {
        opencl::Buffer<DeconvolutionLevels> levels;
        std::int32_t number = -1;
    };

    /// No filter may be wider than `filterSize`.
    BlockConvolution(opencl::Recorder& recorder, Triple size, Triple filterSize, std::array<Border, 3> borders);

    Triple margin() const { return {axes_[0].margin, axes_[1].margin, axes_[2].margin}; }

    /// A filter's spectrum is divided by this, since the transforms multiply by it.
    float gain() const;

    std::size_t filterLength() const;
    void transformFilter(const Psf& psf, Spectrum filter, const Round& round);

    /// From the estimate to the observation, and by the mirrored filter back. `other` is what `task` reads.
    void blur(Floats estimate, Spectrum filter, const Round& round, RowTask task, Floats other, Floats output);
    void blurBack(Floats observation, Spectrum filter, const Round& round, RowTask task, Floats other, Floats output);

private:
    using Slots = opencl::Buffer<std::array<std::int32_t, 2>>;

    struct Axis {
        int size = 1, margin = 0, radius = 0;
        int length = 1, blocks = 1;
        Border border = Border::Wrap;
        opencl::Program program;
        int lines = 1;
        opencl::Buffer<std::array<float, 2>> roots;

        /// What each slot reads and writes, between two arrays with those margins.
        std::vector<std::array<std::int32_t, 2>> slotsBetween(int fromMargin, int toMargin) const;
    };

    /// Where one convolution reads and writes, and the sizes of those two arrays.
    struct Tables {
        std::array<Slots, 3> slots;
        Triple from, to, blocks;
    };

    /// Mirrors kernels/restore/spectrum.cl.
    struct SpectrumRows {
        std::int32_t width, height, slotsY, slotsZ, pitch, rowPitch;
    };

    void planAxis(Axis& axis, std::string_view section, int filterSide);
    Tables tablesFor(bool isBack);
    /// The layout of the rows of an array of that size, and the grid that transforms them.
    std::pair<SpectrumRows, opencl::Grid> rowsOf(Triple size, Triple blocks) const;
    void transformRows(Floats input, const Tables& tables, Spectrum spectrum, const Round& round);
    void transformColumns(std::size_t along, const Tables& tables, Spectrum spectrum, ColumnTask task, Spectrum filter,
                          const Round& round);
    void convolve(Floats input, const Tables& tables, Spectrum filter, ColumnTask product, const Round& round,
                  RowTask task, Floats other, Floats output);

    opencl::Recorder& recorder_;
    std::array<Axis, 3> axes_;
    int pitch_ = 0;
    Slots positions_;
    Spectrum spectrum_;
    Tables forward_, backward_;
};

} // namespace ocellus::ops
