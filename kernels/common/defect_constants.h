#pragma once

#include "kernels/common/constants.h"

// A pixel is defective if it is an outlier of the image, and lies outside the range of its neighbours by this many
// times that range.
CONSTANT defectToRange = 4;

// A defective column or row must also show at so many of the pixels this far, and twice as far, to either side. The
// outline of an object seldom runs straight for so long.
enum { DefectLineStep = 12, DefectLineVotes = 3, DefectLineHalo = 2 * DefectLineStep };

// A missing pixel is filled in if so many of its eight neighbours are present. The edge of a missing area has fewer.
enum { MinNeighboursToFill = 6 };
