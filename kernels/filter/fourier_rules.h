#pragma once

#include "kernels/common/rules.h"

// A block is transformed in three passes of eight points.
enum { Radix = 8, BlockSide = Radix * Radix * Radix };

// A larger value could overflow in a block's sums. It counts as not finite.
RULE largestTransformed = 1e30F;
