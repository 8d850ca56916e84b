#pragma once

// The benchmark measures a device's limits with the unlisted operations "copy" and "multiply-add". They take floats, in
// a multiple of 16.

namespace ocellus {

/// How often "multiply-add" does so for each sample.
constexpr int probeRounds = 1024;

} // namespace ocellus
