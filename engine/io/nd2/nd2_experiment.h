#pragma once

#include "engine/io/nd2/nd2_value.h"

#include <array>
#include <cstdint>

namespace ocellus::io {

/// A stage position of a multipoint acquisition.
struct Nd2Point {
    std::string name;
    std::array<double, 2> position; ///< In micrometres
};

/// One of the nested loops of an acquisition.
struct Nd2Loop {
    enum class Axis { Series, Slice, Time };

    Axis axis = Axis::Series;
    int count = 0;
    double step = 0; ///< Micrometres between slices, or planned seconds between time points
    std::vector<Nd2Point> points;
};

/// The order in which an ND2 file's frames were acquired.
class Nd2Experiment {
public:
    explicit Nd2Experiment(const Nd2Value& description);

    struct Position {
        std::int64_t series = 0, slice = 0, time = 0;
        const Nd2Point* point = nullptr;
    };

    /// Frames past the end of the loops continue in time.
    Position positionOf(int frame) const;

    std::optional<double> stepAlong(Nd2Loop::Axis axis) const;

private:
    std::vector<Nd2Loop> loops_; ///< Innermost first
};

} // namespace ocellus::io
