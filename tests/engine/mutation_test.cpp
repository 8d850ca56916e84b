// Injects faults into a correct device's results, for each self-test case. The checks must catch every one.

#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/diagnostics/verify/reference_check.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"

#include <cmath>
#include <numeric>

namespace ocellus::test {
namespace {

template <typename Result>
using Mutants = std::vector<std::pair<std::string, Result>>;

Mutants<Image> mutantsOf(const Image& correct)
{
    const Image floats = correct.as(SampleType::Float32);
    const Shape shape = correct.shape();
    const bool isFloat = correct.type() == SampleType::Float32;
    // A step may allow a few outliers on the outline of a mask, so the faults go inside flat areas.
    const std::span<const float> values = floats.samples<float>();
    const auto isFlat = [&](std::ptrdiff_t sample) {
        const std::ptrdiff_t row = shape.width;
        return std::ranges::all_of(std::array{row - 1, row, row + 1, std::ptrdiff_t{1}}, [&](std::ptrdiff_t step) {
            return sample >= step && sample + step < std::ssize(values) && values[sample - step] == values[sample] &&
                   values[sample + step] == values[sample];
        });
    };
    const auto flatSampleLike = [&](std::ptrdiff_t first) {
        for (std::ptrdiff_t sample = first; !isFloat && sample < std::ssize(values); ++sample) {
            if (values[sample] == values[first] && isFlat(sample))
                return sample;
        }
        return first;
    };
    const std::ptrdiff_t brightest =
        flatSampleLike(std::ranges::max_element(values, {}, [](float value) { return std::isnan(value) ? 0 : value; }) -
                       values.begin());
    const std::ptrdiff_t middle =
        flatSampleLike((shape.height / 2 * shape.width + shape.width / 2) * std::ptrdiff_t{shape.channels});

    Mutants<Image> mutants;
    const auto inject = [&](const char* name, const std::function<void(std::span<float>)>& fault) {
        Image mutant = floats.clone();
        fault(mutant.samples<float>());
        mutants.emplace_back(name, mutant.as(correct.type()));
    };
    inject("a lost pixel", [&](std::span<float> samples) { samples[brightest] = 0; });
    inject("a wrong pixel", [&](std::span<float> samples) { samples[middle] = samples[middle] < 128 ? 255 : 0; });
    inject("moved by a pixel",
           [&](std::span<float> samples) { std::shift_right(samples.begin(), samples.end(), shape.channels); });
    inject("rescaled a little", [&](std::span<float> samples) {
        for (float& sample : samples)
            sample = isFloat ? sample * 1.001F : sample - 1;
    });
    if (isFloat)
        inject("a NaN", [&](std::span<float> samples) { samples[middle] = NAN; });
    return mutants;
}

/// Moves the row along its first column, which is x or rho, together with its vertices.
void moveRow(Table& table, std::size_t row, float pixels)
{
    table.edit(table.columns().front().field)[row] += pixels;
    if (const Column* vertices = table.find(Role::Vertices)) {
        std::vector<float>& numbers = table.edit<std::vector<float>>(vertices->field)[row];
        for (std::size_t i = 0; i < numbers.size(); i += 2)
            numbers[i] += pixels;
    }
}

/// Each fault affects one detection: the strongest, one from the middle, or the weakest.
Mutants<Detections> mutantsOfTable(const Table& correct)
{
    const auto count = static_cast<int>(correct.size());
    Mutants<Detections> mutants;
    for (const int row : std::set{0, count / 2, count - 1}) {
        const auto inject = [&](const char* name) -> Table& {
            return mutants
                .emplace_back(fmt::format("{} {} {}", correct.schema().singular, row, name), Detections{{correct}})
                .second.tables.front();
        };
        std::vector<int> others(count);
        std::iota(others.begin(), others.end(), 0);
        std::erase(others, row);
        inject("lost") = correct.selected(others);
        moveRow(inject("moved"), row, correct.schema().shape == ShapeKind::Segment ? 3 : 1.5F);
        const Column* strength = correct.find(Role::Score) ? correct.find(Role::Score) : correct.find(Role::Averaged);
        float& score = inject("rescored").edit(strength->field)[row];
        score = score == 0 ? 1 : 0.85F * score;
        Table copy = correct.selected({&row, 1});
        inject("doubled").append(copy);
        moveRow(copy, 0, 50);
        inject("added").append(copy);
        if (const Column* descriptors = correct.find("descriptor"))
            inject("described wrongly").edit<std::vector<float>>(descriptors->field)[row].front() += 0.3F;
    }
    return mutants;
}

class MutationTest : public QObject {
    Q_OBJECT

    template <typename Result>
    static void verifyEachIsCaught(verify::ReferenceCheck& check, const Result& correct, const Mutants<Result>& mutants)
    {
        const auto agrees = [&](const Result& result) {
            if constexpr (std::is_same_v<Result, Image>)
                return check.compare(result).agrees;
            else
                return check.compare(result).agrees();
        };
        QVERIFY(agrees(correct));
        QCOMPARE_GE(mutants.size(), 4U);
        for (const auto& [name, mutant] : mutants)
            QVERIFY2(!agrees(mutant), name.c_str());
    }

private Q_SLOTS:
    void selfTestCoversEveryOperationWithKernels()
    {
        for (const OperationInfo* info : ops::catalogue()) {
            const Step step{info};
            if (info->takesArguments || (!ops::operationOf(step).record && !ops::operationOf(step).acrossSlices))
                continue;
            int cases = 0;
            for (const std::size_t family : devices::familiesOf({step})) {
                for (const devices::SelfTestCase& one : devices::kernelFamilies()[family].makeCases())
                    cases += one.step.operation == info;
            }
            QVERIFY2(cases > 0, info->name.data());
        }
    }

    void injectedFaultsAreCaught_data()
    {
        QTest::addColumn<int>("family");
        QTest::addColumn<int>("index");
        for (int family = 0; family < std::ssize(devices::kernelFamilies()); ++family) {
            int index = 0;
            for (const devices::SelfTestCase& one : devices::kernelFamilies()[family].makeCases()) {
                QTest::addRow("%s %d", one.step.operation->name.data(), index) << family << index;
                ++index;
            }
        }
    }

    void injectedFaultsAreCaught()
    {
        QFETCH(const int, family);
        QFETCH(const int, index);
        const devices::SelfTestCase testCase = devices::kernelFamilies()[family].makeCases().at(index);
        const FrameResult correct = runOnFrames({testCase.step}, testCase.frames).results.at(0);
        verify::ReferenceCheck check(
            ops::operationOf(testCase.step), testCase.frames,
            verify::ReferenceCheck::referenceOf(testCase.step, std::vector<Frame>(testCase.frames.size())));
        if (!check.expected().front().image.empty()) {
            verifyEachIsCaught(check, correct.image, mutantsOf(correct.image));
            return;
        }
        Mutants<Detections> mutants;
        for (const Table& table : correct.detections.tables) {
            if (!table.empty())
                mutants = mutantsOfTable(table);
        }
        verifyEachIsCaught(check, correct.detections, mutants);
    }
};

OCELLUS_SUITE(mutation, MutationTest);

} // namespace
} // namespace ocellus::test

#include "mutation_test.moc"
