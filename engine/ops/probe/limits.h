#pragma once

// The benchmark measures a device's peak bandwidth and arithmetic with the unlisted operations "copy" and
// "multiply-add". They take a multiple of 16 floats.

namespace ocellus::ops {

/// Multiply-adds per sample in "multiply-add".
constexpr int probeRounds = 1024;

} // namespace ocellus::ops
