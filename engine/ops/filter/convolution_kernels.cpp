// Chooses and launches the kernel for a convolution.

#include "engine/ops/filter/convolution.h"

namespace ocellus::ops {
namespace {

constexpr int stripWidth = 4; // Mirrors Run in strip.cl

/// The weights as the kernels read them: rotated by 180°, in column-major order.
std::vector<float> inKernelOrder(const Matrix& weights)
{
    std::vector<float> ordered;
    for (int column = weights.columns - 1; column >= 0; --column) {
        for (int row = weights.rows - 1; row >= 0; --row)
            ordered.push_back(static_cast<float>(weights.at(row, column)));
    }
    return ordered;
}

opencl::Grid withWork(opencl::Grid grid, Shape shape, std::size_t productsPerSample)
{
    grid.items[2] = shape.channels;
    grid.work = static_cast<double>(shape.samples()) * static_cast<double>(productsPerSample);
    return grid;
}

void convolveAnySize(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
                     const Matrix& weights, opencl::Buffer<float> ordered, Border border)
{
    // The driver keeps some constant memory for the program's own use, so half is left to it.
    const bool small = weights.values.size() * sizeof(float) <= recorder.tuning().constantMemory() / 2;
    const opencl::Program program = recorder.program(
        "filter/convolve.cl", {opencl::sampleDefine(input.type), {"WEIGHTS", small ? "constant" : "global"}});
    const auto [width, height] = input.shape.size();
    const opencl::Grid grid =
        program.plane(ceilDiv(width, program.parameter("LANES")), ceilDiv(height, program.parameter("ROWS")));
    recorder.launch(program, "convolve", withWork(grid, input.shape, weights.values.size()), input, output, width,
                    height, ordered, weights.columns, weights.rows, border);
}

opencl::Program programFor(const opencl::Recorder& recorder, std::string_view section, SampleType type, Size weights,
                           Border border)
{
    return recorder.program(section, {opencl::sampleDefine(type),
                                      {"COLUMNS", std::to_string(weights.width)},
                                      {"TAPS", std::to_string(weights.height)},
                                      {"HAS_ZEROS", border == Border::Zero ? "1" : "0"}});
}

/// Whether a tile and its table of row and column addresses fit in local memory.
bool fitsLocally(const opencl::Recorder& recorder, Size tile, int rowsRead)
{
    constexpr std::size_t forAlignment = 256;
    return sizeof(float) * (tile.width * tile.height + tile.width + rowsRead) + forAlignment <=
           recorder.tuning().localMemory();
}

std::optional<opencl::Program> denseProgram(const opencl::Recorder& recorder, SampleType type, Size weights,
                                            Border border)
{
    constexpr std::array<std::pair<int, std::string_view>, 4> forms{{{5, "filter/dense.cl#tiny"},
                                                                     {9, "filter/dense.cl#small"},
                                                                     {21, "filter/dense.cl#medium"},
                                                                     {35, "filter/dense.cl#large"}}};
    for (const auto& [longestSide, section] : forms) {
        if (std::max(weights.width, weights.height) > longestSide)
            continue;
        opencl::Program program = programFor(recorder, section, type, weights, border);
        const Size tile{ceilDiv(program.parameter("TILE_X") + weights.width - 1, program.parameter("RUN")) *
                            program.parameter("RUN"),
                        program.parameter("TILE_Y") + weights.height - 1};
        if (fitsLocally(recorder, tile, tile.height))
            return program;
    }
    return std::nullopt;
}

/// Calls `launch` with the weights by value or in a buffer, as kernels/filter/weights.cl expects. `buffer`, if given,
/// already holds them.
void withWeights(opencl::Recorder& recorder, const opencl::Program& program, std::span<const float> weights,
                 std::optional<opencl::Buffer<float>> buffer, const auto& launch)
{
    if (std::ssize(weights) <= program.parameter("MAX_BY_VALUE"))
        launch(opencl::Scalar::of<float>(weights));
    else
        launch(buffer ? *buffer : recorder.constants<float>(weights));
}

std::optional<opencl::Program> stripProgram(const opencl::Recorder& recorder, const opencl::DeviceImage& input,
                                            Size weights, Border border)
{
    constexpr std::array<std::string_view, 3> sections{"filter/strip.cl#3", "filter/strip.cl#5", "filter/strip.cl#7"};
    const int side = std::max(weights.width, weights.height);
    const std::size_t section = std::max(side / 2 - 1, 0);
    if (section >= sections.size())
        return std::nullopt;
    opencl::Program program =
        recorder.program(sections.at(section), {opencl::sampleDefine(input.type),
                                                {"COLUMNS", std::to_string(weights.width)},
                                                {"TAPS", std::to_string(weights.height)},
                                                {"BORDER", std::to_string(static_cast<int>(border))}});
    const auto [width, height] = input.shape.size();
    if (side >= program.parameter("SIDES_BELOW") || width % stripWidth != 0 || width < 2 * stripWidth ||
        height < program.parameter("ROWS") + weights.height)
        return std::nullopt;
    return program;
}

std::optional<opencl::Program> separableProgram(const opencl::Recorder& recorder, SampleType type, Size weights,
                                                Border border)
{
    constexpr int longestSmall = 33;
    constexpr int longest = 97; // Both factors must fit the 1,024 bytes that any device allows for arguments
    const int side = std::max(weights.width, weights.height);
    opencl::Program program =
        programFor(recorder, side <= longestSmall ? "filter/separable.cl#small" : "filter/separable.cl#large", type,
                   weights, border);
    const Size tile{program.parameter("PITCH"), program.parameter("TILE_Y")};
    if (side > longest || 2 * weights.width > tile.width || !fitsLocally(recorder, tile, tile.height + weights.height))
        return std::nullopt;
    return program;
}

} // namespace

void convolve(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
              const Matrix& weights, Border border)
{
    const std::vector<float> values = inKernelOrder(weights);
    const opencl::Buffer<float> ordered = recorder.constants<float>(values);
    const auto general = [&] { convolveAnySize(recorder, input, output, weights, ordered, border); };
    const Size size = input.shape.size();
    const Size sides{weights.columns, weights.rows};
    const auto launch = [&](const opencl::Program& program, std::string_view kernel, const opencl::Grid& grid,
                            auto... more) {
        recorder.specialise(
            [&] {
                recorder.launch(program, kernel, withWork(grid, input.shape, weights.values.size()), input, output,
                                size.width, size.height, more...);
            },
            general);
    };
    if (const std::optional<opencl::Program> strips = stripProgram(recorder, input, sides, border))
        withWeights(recorder, *strips, values, ordered, [&](const auto& given) {
            launch(*strips, "convolveStrips",
                   strips->plane(size.width / stripWidth, ceilDiv(size.height, strips->parameter("ROWS"))), given);
        });
    else if (const std::optional<opencl::Program> dense = denseProgram(recorder, input.type, sides, border))
        launch(*dense, "convolveDense",
               dense->groups(ceilDiv(size.width, dense->parameter("TILE_X")),
                             ceilDiv(size.height, dense->parameter("TILE_Y"))),
               ordered, border);
    else
        general();
}

void convolve(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
              const SeparableWeights& factors, Border border, WeightsSize size)
{
    const std::vector<float> down = inKernelOrder(factors.column);
    const std::vector<float> across = inKernelOrder(factors.row);
    const auto inTwoPasses = [&] {
        const opencl::DeviceImage halfway = recorder.image(input.shape);
        convolveAnySize(recorder, input, halfway, factors.column, recorder.constants<float>(down), border);
        convolveAnySize(recorder, halfway, output, factors.row, recorder.constants<float>(across), border);
    };
    const Size weights{factors.row.columns, factors.column.rows};
    const std::optional<opencl::Program> fused = separableProgram(recorder, input.type, weights, border);
    const auto inOnePass = [&] {
        // Mirrors TILE_X in separable.cl.
        constexpr int sector = 16;
        const int tileWidth = (fused->parameter("PITCH") - weights.width + 1) / sector * sector;
        const auto [width, height] = input.shape.size();
        const opencl::Grid grid = fused->groups(ceilDiv(width, tileWidth), ceilDiv(height, fused->parameter("TILE_Y")));
        std::vector<float> both = down;
        both.insert(both.end(), across.begin(), across.end());
        withWeights(recorder, *fused, both, std::nullopt, [&](const auto& given) {
            recorder.launch(*fused, "convolveSeparable", withWork(grid, input.shape, weights.width + weights.height),
                            input, output, input.shape.width, input.shape.height, given, border);
        });
    };
    if (!fused)
        inTwoPasses();
    else if (size == WeightsSize::Fixed)
        inOnePass();
    else
        recorder.specialise(inOnePass, inTwoPasses);
}

} // namespace ocellus::ops
