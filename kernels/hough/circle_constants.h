#pragma once

#include "kernels/common/constants.h"

// Each level of the pyramid is half the size of the last, and is searched for one octave of radii, in its own pixels.
// The first level also takes all the smaller ones.
enum { OctaveStart = 8, OctaveEnd = 16 };

// The radii that are tried reach this far past their octave, so that a circle on the boundary is not lost between two.
enum { RadiusMargin = 1, MaxVoteDistance = OctaveEnd + RadiusMargin };

// So many levels are held a tile at a time. The others are small, and are held whole.
enum { TiledLevels = 3 };

// A fit is given up if its rim strays so far from its guess's centre. With the rays, that bounds what a guess reads.
enum { MaxFitExtent = MaxVoteDistance + 7, HypothesisHalo = MaxFitExtent + 10 };

// Edges below this share of the picture's contrast are ignored, even where there is no noise.
CONSTANT rimToContrast = 0.03F;

// A whole rim has 2π × 0.9 edge points for each pixel of radius, and each passes three cells of a 3×3 window of votes.
CONSTANT rimPointsPerRadius = 5.66F;
CONSTANT votesPerRimPoint = 3;

// A guess goes on to be fitted when it has this share of the evidence that the least score calls for.
CONSTANT hypothesisSupportRatio = 0.5F;

// For a guess, an edge faces the centre if the sine of the angle between them is at most this.
CONSTANT maxHypothesisSkew = 0.35F;

// A fit goes on while it has this share of the least score. On a coarse level, what hides a rim spoils more of it.
CONSTANT continueScoreRatio = 0.25F;

// A soft glow has no rim: well inside and well outside, it is on average still this share as steep. That is measured
// this share of the radius to either side, and at least this many pixels.
CONSTANT glowGradientRatio = 0.55F;
CONSTANT glowProbeToRadius = 0.4F;
CONSTANT minGlowProbe = 2.5F;

// A rim is examined along rays, each searched this many pixels to either side.
enum { RayCount = 64, RaySearchRadius = 2 };

// On the rim, the slope along it is at most this share of the slope across it (12°), give or take the noise.
CONSTANT rimSkew = 0.21F;
CONSTANT skewToNoise = 1.5F;

// A ray supports the circle if its edge is within this many pixels of it, or this share of the radius.
CONSTANT rimTolerance = 0.6F;
CONSTANT rimToleranceToRadius = 0.03F;

// It does not if its edge is less than this share as steep as the rim's strong part. Otherwise an arc of a real rim and
// some faint shading inside it could pass for a smaller circle.
CONSTANT minRayGradientRatio = 0.2F;

// The fit moves to a finer level only while the rim will stand this far above that level's noise, and is sharper than
// this variance in pixels².
CONSTANT clearRimToNoise = 6;
CONSTANT maxRimVariance = 4;

// Real things are not perfectly round. Above this radius, a finer level is used only if it keeps this share of the rim.
CONSTANT largeRadius = 64;
CONSTANT finerScoreRatio = 0.9F;

// A rim must not be likely by chance. Its mean slope, over as many independent samples as its blur leaves room for,
// must be this many standard deviations of the slopes beside it. Those are taken along the rim, so many pixels to each
// side.
CONSTANT minSignificance = 7;
CONSTANT blursPerSample = 3.5F;
enum { NearClutter = 4, FarClutter = 7 };

// The mean root of a normal variable's size is this times the root of its deviation. Roots make light of the odd edge.
CONSTANT meanRootOfNormal = 0.822F;

// A thin or dotted outline is a ridge, and is given by its middle. One is suspected where a guess has an opposite edge
// nearby, and its flanks must be alike to this share. On a coarse level, only so large a circle counts as thin.
CONSTANT minRingEdgeRatio = 0.5F;
CONSTANT ringEdgeOffset = 1.5F;
CONSTANT minCoarseRingRadius = 48;

// A ring's flanks are circles too, and give way to it unless they score this many times as well.
CONSTANT ringPreference = 1.3F;

// The score counts the part of the rim that is inside the picture, but never less than this share of the whole.
// A short faint arc is often there by chance, so this holds only for a rim that is so many times the least slope.
CONSTANT minVisibleFraction = 0.5F;
CONSTANT cutRimToMinGradient = 2;

// Two fits are one circle if their centres and radii differ, in sum, by less than this many pixels or this share.
CONSTANT sameCircleDistance = 2;
CONSTANT sameCircleRatio = 0.25F;

// A circle is a ghost if this share of its score could be borrowed from a better one, whose rim runs within this share
// of the radius of its own, or this many pixels. In noise, an arc of a real rim needs little more to pass for another
// circle.
CONSTANT sharedRimRatio = 0.6F;
CONSTANT sharedRimToRadius = 0.07F;
CONSTANT minSharedRimDistance = 1.5F;
