#pragma once

#include "engine/data/units.h"

#include <complex>
#include <map>

namespace ocellus::analysis {

/// Sums over steps between consecutive frames, from which a diffusion coefficient follows. The covariance of successive
/// steps cancels the error of the positions and the blur of the exposure: see Vestergaard, Blainey and Flyvbjerg,
/// "Optimal estimation of diffusion coefficients from single-particle trajectories" (2014).
struct DiffusionSums {
    double steps = 0, squares = 0, duration = 0;
    double pairs = 0, products = 0;
    double netSquares = 0; ///< For each track, the square of the sum of its steps

    /// In squared units per second, or per frame. None without two successive steps, or if isDirected().
    std::optional<double> coefficient() const;

    /// Whether the tracks got far further than random steps would take them. The coefficient then means nothing.
    bool isDirected() const;

    /// Whether there are enough steps for a summary, and they are not directed.
    bool isDiffusive() const;
};

/// Measures the motion of tracked objects, in the frames' units. Frames must come in order.
class Trajectories {
public:
    using Vector = std::complex<double>;

    struct Sample {
        int frame = 0;
        std::int64_t period = 0; ///< Frame periods since the sequence began
        double time = 0;         ///< In seconds, or else in periods
        Vector position;         ///< Without the drift, if that is removed
    };

    struct Path {
        Vector start;
        std::vector<Sample> samples; ///< The latest, as many as `history`
        Point lastPixel{};           ///< Where it was last seen in the frame
        double length = 0;
        Vector sumOfSteps;
        DiffusionSums diffusion;

        double displacement() const { return std::abs(samples.back().position - start); }
    };

    /// A track's passage over a counting line. Going back cancels it.
    struct Crossing {
        int direction = 0; ///< Positive to the right, as seen in the image along the line from its first point
        int frame = 0;     ///< The first beyond the line
        double time = 0;
    };

    /// The squared displacements over one lag, summed over all tracks and starting frames.
    struct SquaredDisplacements {
        double sum = 0, duration = 0;
        std::size_t count = 0;
    };

    /// `history` is how many samples to keep of each path. Squared displacements are summed for lags below `lags`.
    explicit Trajectories(std::size_t history = 2, std::size_t lags = 0) : history_(history), byLag_(lags) {}

    void add(const FrameResult& result);

    /// By track number.
    const std::map<int, Path>& paths() const { return paths_; }

    /// For each counting line, by track number.
    const std::vector<std::map<int, Crossing>>& crossings() const { return crossings_; }

    /// The crossings of that line, in either direction, per second or per frame.
    std::optional<double> crossingRate(std::size_t line) const;

    const std::vector<SquaredDisplacements>& byLag() const { return byLag_; }
    const DiffusionSums& diffusion() const { return diffusion_; }

private:
    void countCrossings(int track, Point from, Point to, const Sample& now, std::span<const Segment> lines);
    void extend(Path& path, const Sample& now, double driftCorrection);

    std::size_t history_;
    std::map<int, Path> paths_;
    std::vector<std::map<int, Crossing>> crossings_;
    std::vector<SquaredDisplacements> byLag_;
    DiffusionSums diffusion_;
    std::map<int, Vector> drifts_; ///< By slice, since the sequence began
    std::optional<int> sequenceStart_;
    double lastTime_ = 0, duration_ = 0;
};

} // namespace ocellus::analysis
