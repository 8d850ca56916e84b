#pragma once

#include "engine/core/files.h"
#include "engine/core/matrix.h"
#include "engine/io/hyperstack.h"

namespace ocellus {

/// A NumPy array as frames. Unless the choice names its axes, they are yx, yxc, zyx or zyxc, and three are colour if
/// the last has 3 or 4. Such a c is colour wherever it is, unless a channel is chosen.
OpenedFile openNpy(const std::string& path, const PlaneSelection& choice);

/// An array of up to two axes, in double precision. One axis is a row.
Matrix readNpyMatrix(const InputFile& file);

/// For an array of any shape. `take` gets each number with its place in C order, whatever the file's order is.
std::uint64_t countNpyNumbers(const InputFile& file);
void readNpyNumbers(const InputFile& file, const std::function<void(std::uint64_t place, double number)>& take);

} // namespace ocellus
