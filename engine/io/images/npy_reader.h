#pragma once

#include "engine/io/opened_file.h"
#include "engine/pipeline/matrix.h"
#include "engine/platform/files.h"

namespace ocellus::io {

/// Opens a NumPy array as frames. Unless the selection names the axes, they are taken as yx, yxc, zyx or zyxc; three
/// axes are yxc if the last has length 3 or 4. Such a c axis is read as colour in any position, unless a channel is
/// selected.
OpenedFile openNpy(const std::string& path, const PlaneSelection& choice);

/// Reads an array of up to two axes in double precision. A 1D array becomes one row.
Matrix readNpyMatrix(const platform::InputFile& file);

/// These accept any shape. `take` receives each number with its flat index in C order, whatever the file's order.
std::uint64_t countNpyNumbers(const platform::InputFile& file);
void readNpyNumbers(const platform::InputFile& file,
                    const std::function<void(std::uint64_t flatIndex, double number)>& take);

} // namespace ocellus::io
