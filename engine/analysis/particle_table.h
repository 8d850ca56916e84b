#pragma once

#include "engine/data/table.h"

// The measures of particles. Lengths are in pixels of the same area as the image's, but square in the scene, so one
// factor converts them to a physical unit whatever their direction. docs/particles.md defines each measure.

namespace ocellus::analysis {

extern const Schema particleSchema, volumeParticleSchema;

constexpr Field labelField{"label", Role::Id, Dimension::Count, ColumnType::Integer};

/// The first columns of `particleSchema`. Matches `Row` in kernels/particles/measures.cl.
struct ParticleRow {
    float x, y, area, diameter, perimeter;
    float major, minor, angle, feretMax, feretMin;
    float circularity, solidity;
    float boxX, boxY, boxWidth, boxHeight;
};

/// Likewise, of `volumeParticleSchema`.
struct VolumeParticleRow {
    float x, y, z, volume, diameter, surface;
    float major, middle, minor, feretMax, feretMin;
    float sphericity;
    float boxX, boxY, boxZ, boxWidth, boxHeight, boxDepth;
};

/// One channel's statistics over an object's finite samples, in the order of fields::intensities().
struct Intensity {
    float mean, sd, min, max, sum;
};

/// Adds the intensity columns. `values` has all channels of the first row, then of the second, and so on.
void setIntensities(Table& table, std::span<const Intensity> values, int channels);

/// The sides of a pixel or a voxel, in the unit of those lengths. Matches `Spacing` in the kernels.
struct Spacing {
    float x = 1, y = 1, z = 1;

    /// See Frame::pixelAspect() and Frame::sliceSpacing().
    static Spacing of(double pixelAspect, double sliceSpacing = 1);
};

/// The offsets to half of a voxel's neighbours. The first four lie in its slice.
constexpr std::array<std::array<int, 3>, 13> neighbourOffsets{{{1, 0, 0},
                                                               {-1, -1, 0},
                                                               {0, -1, 0},
                                                               {1, -1, 0},
                                                               {-1, -1, -1},
                                                               {0, -1, -1},
                                                               {1, -1, -1},
                                                               {-1, 0, -1},
                                                               {0, 0, -1},
                                                               {1, 0, -1},
                                                               {-1, 1, -1},
                                                               {0, 1, -1},
                                                               {1, 1, -1}}};

/// For each of those offsets, what a pixel adds to the perimeter, or a voxel to the surface, if that neighbour is
/// outside the object. This is Crofton's formula, as in Legland et al., "Computation of Minkowski measures on 2D and 3D
/// binary images" (2007).
std::vector<float> croftonWeights(Spacing spacing, bool isVolume);

/// The directions along which Feret diameters are measured in a volume: unit vectors spread over a hemisphere.
std::span<const std::array<float, 4>> feretDirections();

} // namespace ocellus::analysis
