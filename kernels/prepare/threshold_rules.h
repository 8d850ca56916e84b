#pragma once

// Otsu's method counts brightness in this many bins: one for every value of a 12-bit camera.
enum { OtsuBins = 4096 };

enum { MaskValue = 255 };
