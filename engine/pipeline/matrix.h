#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::inline pipeline {

/// A small row-major matrix, such as the weights of a convolution.
struct Matrix {
    int rows = 0;
    int columns = 0;
    std::vector<double> values;

    static constexpr int maxSide = 2047;

    static Matrix filled(int rows, int columns, double value)
    {
        return {rows, columns, std::vector(static_cast<std::size_t>(rows) * columns, value)};
    }

    double& at(int row, int column) { return values[static_cast<std::size_t>(row) * columns + column]; }
    double at(int row, int column) const { return values[static_cast<std::size_t>(row) * columns + column]; }
    bool operator==(const Matrix&) const = default;
};

/// Throws unless the matrix is rectangular, within Matrix::maxSide, and all its values fit in a float.
void checkMatrix(const Matrix& matrix);

/// Parses any of the text forms listed in docs/files.md. Errors give the line number.
Matrix parseMatrix(std::string_view text);

/// As in "[1 0 -1; 2 0 -2]", which parseMatrix reads back exactly.
std::string formatMatrix(const Matrix& matrix);

} // namespace ocellus::inline pipeline
