#pragma once

#include "kernels/common/constants.h"

// A pixel is defective if it is an outlier of the image, and lies outside the range of its neighbours by this many
// times that range.
CONSTANT defectToRange = 4;

// A defective column or row must also show at DefectLineVotes of the four pixels one and two DefectLineStep away along
// it. An object's outline is rarely straight for that long.
enum { DefectLineStep = 12, DefectLineVotes = 3, DefectLineHalo = 2 * DefectLineStep };

// A missing pixel is filled in if this many of its eight neighbours are valid. At the edge of a missing area, fewer
// are.
enum { MinNeighboursToFill = 6 };
