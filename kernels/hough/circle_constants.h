#pragma once

#include "kernels/common/constants.h"

// Each pyramid level is half the size of the previous one, and is searched for one octave of radii, in its own pixels.
// The first level also covers all smaller radii.
enum { OctaveStart = 8, OctaveEnd = 16 };

// The searched radii extend this far past their octave, so that a circle on the boundary between two is not lost.
enum { RadiusMargin = 1, MaxVoteDistance = OctaveEnd + RadiusMargin };

// This many levels are stored one tile at a time. The others are small, and are stored in full.
enum { TiledLevels = 3 };

// A fit is abandoned if its rim gets this far from the hypothesis's centre. With the rays, that bounds the halo.
enum { MaxFitExtent = MaxVoteDistance + 7, HypothesisHalo = MaxFitExtent + 10 };

// Edges below this fraction of the image's contrast are ignored, even where there is no noise.
CONSTANT rimToContrast = 0.03F;

// A full rim has 2π × 0.9 edge points per pixel of radius, and each votes in three cells of a 3×3 window.
CONSTANT rimPointsPerRadius = 5.66F;
CONSTANT votesPerRimPoint = 3;

// A hypothesis is fitted if it has this fraction of the support that the min score requires.
CONSTANT hypothesisSupportRatio = 0.5F;

// An edge supports a hypothesis if the sine of the angle between its normal and the radius is at most this.
CONSTANT maxHypothesisSkew = 0.35F;

// Fitting continues while the score is this fraction of the min score. Occlusion hides more of a rim on a coarse level.
CONSTANT continueScoreRatio = 0.25F;

// A soft glow has no rim: its mean gradient inside and outside is still this fraction of the rim's. That is probed
// glowProbeToRadius of the radius to either side, and at least minGlowProbe pixels.
CONSTANT glowGradientRatio = 0.55F;
CONSTANT glowProbeToRadius = 0.4F;
CONSTANT minGlowProbe = 2.5F;

// A rim is sampled by radial rays, each searched this many pixels to either side.
enum { RayCount = 64, RaySearchRadius = 2 };

// On a rim, the tangential gradient is at most this fraction of the radial one (12°), plus an allowance for noise.
CONSTANT rimSkew = 0.21F;
CONSTANT skewToNoise = 1.5F;

// A ray supports the circle if its edge is within this many pixels of it, or this fraction of the radius.
CONSTANT rimTolerance = 0.6F;
CONSTANT rimToleranceToRadius = 0.03F;

// A ray is ignored if its gradient is below this fraction of that of the rim's strong part. Otherwise an arc of a real
// rim plus faint shading inside it could be taken for a smaller circle.
CONSTANT minRayGradientRatio = 0.2F;

// The fit moves to a finer level only if the rim is this many times that level's noise, and its blur is below this
// variance in pixels².
CONSTANT clearRimToNoise = 6;
CONSTANT maxRimVariance = 4;

// Real objects are not perfectly round. Above this radius, a finer level must keep this fraction of the score.
CONSTANT largeRadius = 64;
CONSTANT finerScoreRatio = 0.9F;

// A rim must be statistically significant: its mean gradient, over as many independent samples as its blur allows, must
// be this many sigmas of the clutter. Clutter is the tangential gradient NearClutter and FarClutter pixels to each
// side.
CONSTANT minSignificance = 7;
CONSTANT blursPerSample = 3.5F;
enum { NearClutter = 4, FarClutter = 7 };

// For a normal variable, the mean of sqrt(|x|) is this times sqrt(sigma). Averaging square roots reduces the influence
// of outlier edges.
CONSTANT meanRootOfNormal = 0.822F;

// A thin or dotted outline is a ring: a ridge, located by its centre line. One is tried where a hypothesis has an
// opposite edge nearby, and its weaker edge must be this fraction of the stronger. On a coarse level, its radius must
// be at least minCoarseRingRadius.
CONSTANT minRingEdgeRatio = 0.5F;
CONSTANT ringEdgeOffset = 1.5F;
CONSTANT minCoarseRingRadius = 48;

// A ring's two edges are circles too. The ring wins unless they score this many times higher.
CONSTANT ringPreference = 1.3F;

// The score is relative to the part of the rim inside the image, but at least this fraction of the full rim. Short
// faint arcs often occur by chance, so this applies only to a rim of cutRimToMinGradient times the min gradient.
CONSTANT minVisibleFraction = 0.5F;
CONSTANT cutRimToMinGradient = 2;

// Two fits are duplicates if their centre distance plus radius difference is below this many pixels, or this fraction
// of the radius.
CONSTANT sameCircleDistance = 2;
CONSTANT sameCircleRatio = 0.25F;

// A circle is dropped if this fraction of its score could come from the rim of a better one, which runs within
// sharedRimToRadius of the radius, or minSharedRimDistance pixels, of its own. In noise, an arc of a real rim is easily
// taken for another circle.
CONSTANT sharedRimRatio = 0.6F;
CONSTANT sharedRimToRadius = 0.07F;
CONSTANT minSharedRimDistance = 1.5F;
