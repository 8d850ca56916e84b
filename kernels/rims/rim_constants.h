#pragma once

#include "kernels/common/constants.h"

// Hypotheses

// Each pyramid level is half the size of the previous one, and is searched for two octaves of radii, in its own pixels.
// The small octave finds rims that are irregular or noisy, and the large one those that are partly hidden. The first
// level also covers all smaller radii.
enum { SmallOctave, LargeOctave, Octaves };
enum { SmallOctaveStart = 4, LargeOctaveStart = 8, LargeOctaveEnd = 16 };

// The searched radii extend this far past their octave, so that a rim on the boundary between two is not lost.
enum { RadiusMargin = 1, MinVoteDistance = 2, MaxVoteDistance = LargeOctaveEnd + RadiusMargin };

// This many levels are stored one tile at a time. The others are small, and are stored in full.
enum { TiledLevels = 4 };

// Edges below this fraction of the image's contrast are ignored, even where there is no noise.
CONSTANT rimToContrast = 0.03F;

// A full rim has 2π × 0.9 edge points per pixel of radius, and each votes in three cells of a 3×3 window.
CONSTANT rimPointsPerRadius = 5.66F;
CONSTANT votesPerRimPoint = 3;

// A centre has the most votes within this many pixels.
enum { PeakRadius = 2 };

// An edge supports a hypothesis if the sine of the angle between its normal and the radius is at most this.
CONSTANT maxSmallOctaveSkew = 0.45F;
CONSTANT maxLargeOctaveSkew = 0.35F;

// The votes of an elongated rim meet at no centre, but they do peak somewhere inside. From there, rays find the nearest
// edges, and conics through five of those are tried. A ray's edge must face it by this cosine.
enum { ConicRayLength = 24 };
CONSTANT minFacingCosine = 0.2F;

// An edge supports a conic if it is within this many pixels, and its normal agrees to this cosine (20°).
CONSTANT conicTolerance = 1.5F;
CONSTANT minConicCosine = 0.94F;

// A conic needs the support of this fraction of the rays, or less near the image's border.
CONSTANT minConicSupport = 0.5F;
CONSTANT minCutConicSupport = 0.3F;

// The smallest semi-minor axis of a conic, and on a coarse level its smallest mean radius.
CONSTANT minConicAxis = 1.5F;
CONSTANT minCoarseConicRadius = 3.5F;

// Rays

// A rim is sampled by rays along its normals. Each is searched this many pixels to either side for the rim, and further
// for an opposite edge, which makes the rim one side of a line.
enum { RayCount = 64, RaySearchRadius = 2, OppositeSearchRadius = 7 };

// On a rim, the tangential gradient is at most this fraction of the normal one (13°), plus an allowance for noise.
CONSTANT rimSkew = 0.23F;
CONSTANT skewToNoise = 1.5F;

// An opposite edge must be as parallel as that, and have this fraction of the rim's gradient.
CONSTANT minOppositeRatio = 0.35F;

// The widest blur that is measured, as a variance in pixels².
CONSTANT maxMeasuredVariance = 16;

// Clutter is the tangential gradient this many pixels to each side of the rim. Inside, it stays within these fractions
// of the radius.
CONSTANT nearClutter = 4;
CONSTANT farClutter = 7;
CONSTANT nearClutterToRadius = 0.6F;
CONSTANT farClutterToRadius = 0.9F;

// Fitting

// A ray supports the outline if its edge is within this many pixels of it, or this fraction of the radius.
CONSTANT rimTolerance = 0.6F;
CONSTANT rimToleranceToRadius = 0.03F;

// The first fit starts far off, so it allows this many times the skew, and has this fraction of the prior for arcs.
CONSTANT roughSkewFactor = 2;
CONSTANT roughPriorFactor = 0.2F;

// A ray is ignored if its gradient is below this fraction of that of the rim's strong part. Otherwise an arc of a real
// rim plus faint shading inside it could be taken for a smaller circle.
CONSTANT minRayGradientRatio = 0.2F;

// A rim is one side of a line if this fraction of its rays have an opposite edge on one side. Below
// smallLineRadius in the level's pixels it takes more, since the edges of packed neighbours look parallel there too.
CONSTANT minLineFraction = 0.4F;
CONSTANT minSmallLineFraction = 0.6F;
CONSTANT smallLineRadius = 14;

// The score is relative to the part of the rim inside the image, but at least this fraction of the full rim. Short
// faint arcs often occur by chance, so this applies only to a rim of cutRimToMinGradient times the min gradient.
CONSTANT minVisibleFraction = 0.5F;
CONSTANT cutRimToMinGradient = 2;

// A rim's significance is its mean gradient, over as many independent samples as its blur allows, in sigmas of the
// clutter.
CONSTANT blursPerSample = 3.5F;
CONSTANT minSignificance = 6;

// For a normal variable, the mean of sqrt(|x|) is this times sqrt(sigma). Averaging square roots reduces the influence
// of outlier edges.
CONSTANT meanRootOfNormal = 0.822F;

// A fit is abandoned if its semi-minor axis gets this small.
CONSTANT minSemiAxis = 1.2F;

// Refinement

// Blur makes any small shape look round. Below this radius in a level's pixels, the next finer level decides.
CONSTANT minDecidingRadius = 5.5F;

// Real objects are not perfectly round, so a finer level is used only if it keeps this fraction of the best score, and
// the blur so far is below this variance in pixels². One level that fails may be skipped, since a neighbour's edge can
// disturb just one scale.
CONSTANT finerScoreRatio = 0.75F;
CONSTANT maxRimVariance = 3;

// A soft glow has no rim: its mean gradient inside and outside is still this fraction of the rim's. That is probed
// glowProbeToRadius of the radius to either side. A small bead looks like a glow through any lens, so on the first
// SmallBeadLevels the probes are at least minGlowProbe pixels away.
CONSTANT glowGradientRatio = 0.7F;
CONSTANT glowProbeToRadius = 0.4F;
CONSTANT minGlowProbe = 2.5F;
enum { SmallBeadLevels = 2 };

// The bend of a channel is an arc whose edge runs on along the tangent. That is probed from each ray that has support
// while those NearGapRays and FarGapRays further on have none, at these fractions of the radius along the tangent.
enum { NearGapRays = 6, FarGapRays = 10 };
CONSTANT nearTangentProbe = 0.5F;
CONSTANT farTangentProbe = 0.9F;
CONSTANT minTangentGradientRatio = 0.5F;
CONSTANT maxTangentSkew = 0.3F;
