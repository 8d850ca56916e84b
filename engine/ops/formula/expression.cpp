#include "engine/base/error.h"
#include "engine/opencl/recorder.h"
#include "engine/ops/formula/formula.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {
namespace {

constexpr TextParameter formulaText{.name = "formula",
                                    .label = "Formula",
                                    .help = "Each pixel's new value, from its value v and its position x and y",
                                    .example = "v > 10 ? 0 : exp(-v)",
                                    .check = [](std::string_view text) { parseFormula(text); }};

Formula formulaOf(const Settings& settings)
{
    if (!settings[formulaText])
        throw Error(ErrorKind::Usage, "it needs a formula, such as {}", formulaText.example);
    return parseFormula(*settings[formulaText]);
}

/// Generates OpenCL C. It contains none of the user's text, and no numbers, so changing one needs no recompilation.
std::string codeOf(const Formula& formula)
{
    const auto nameOf = [](std::size_t term) { return fmt::format("term{}", term); };
    std::string code = "float evaluate(const float* known, constant float* numbers)\n{\n";
    for (std::size_t i = 0; i < formula.size(); ++i) {
        const Term& term = formula[i];
        std::string value =
            term.kind == Term::Kind::Number ? fmt::format("numbers[{}]", i) : fmt::format("known[{}]", term.variable);
        if (term.kind == Term::Kind::Call) {
            const auto [a, b, c] = term.operands;
            value = fmt::format(fmt::runtime(term.function->code), nameOf(a), nameOf(b), nameOf(c));
        }
        code += fmt::format("    const float {} = {};\n", nameOf(i), value);
    }
    return code + fmt::format("    return {};\n}}\n", nameOf(formula.size() - 1));
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    const Formula formula = formulaOf(settings);
    std::vector<float> numbers(formula.size());
    std::ranges::transform(formula, numbers.begin(), &Term::number);
    opencl::Program program = recorder.program("formula/expression.cl", {opencl::sampleDefine(input.type)});
    program.text = codeOf(formula);
    const opencl::DeviceImage output = recorder.image(input.shape);
    recorder.launch(program, "applyFormula", program.strips(input.shape.size(), input.shape.channels), input, output,
                    recorder.tile().area, recorder.tile().imageSize, opencl::FrameNumber(),
                    recorder.constants<float>(numbers));
    return output;
}

ReferenceResult cpuReference(const Settings& settings, const Image& input, int frame)
{
    const Formula formula = formulaOf(settings);
    const auto [width, height, channels] = input.shape();
    Image output = input.as(SampleType::Float32).clone();
    std::vector<float> values(formula.size());
    int i = 0;
    for (float& sample : output.samples<float>()) {
        const auto [y, x] = std::div(i / channels, width);
        const std::array<double, formulaVariables.size()> known{
            sample, 1.0 * x, 1.0 * y, 1.0 * (i++ % channels), 1.0 * frame, 1.0 * width, 1.0 * height};
        for (std::size_t index = 0; index < formula.size(); ++index) {
            const Term& term = formula[index];
            const auto [a, b, c] = term.operands;
            if (term.kind == Term::Kind::Call)
                values[index] = term.function->compute(values[a], values[b], values[c]);
            else
                values[index] =
                    term.kind == Term::Kind::Number ? term.number : static_cast<float>(known.at(term.variable));
        }
        sample = values.back();
    }
    return {output};
}

} // namespace

Operation expressionOperation()
{
    return {.info = {.name = "expression",
                     .label = "Formula",
                     .summary = "Computes each pixel from a formula. All of its arithmetic is in floats.",
                     .settings = {formulaText}},
            .record = record,
            .referenceOfFrame = cpuReference,
            .tolerance = {.outliers = 1e-3},
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
