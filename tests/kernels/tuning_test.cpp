#include "engine/base/paths.h"
#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/bench/tuner.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QScopeGuard>

#include <filesystem>

namespace ocellus::test {
namespace {

/// An image of an awkward size for the case's step, small enough for Oclgrind.
Image smallImageFor(const bench::BenchCase& benchCase)
{
    if (benchCase.name == "match")
        return benchCase.image().cropped(Box::of({64, isSimulated() ? 22 : 1222}));
    const bool isStrips = benchCase.name == "convolve-5" || benchCase.name == "convolve-7";
    if (benchCase.isLocalFilter)
        return randomImage(isSimulated() ? Shape{20, isStrips ? 15 : 5} : Shape{isStrips ? 532 : 531, 75},
                           SampleType::Float32);
    return samples::drawDroplets({75, 41}, std::vector<Circle>{{41, 20, 13}}, 1);
}

opencl::DeviceInfo deviceWith(const opencl::TuningTable& table)
{
    opencl::DeviceInfo device = executor().device();
    device.trialTuning = opencl::toJson(table);
    return device;
}

class TuningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCandidateEqualsTheReference()
    {
        // The default table has no candidates of its own.
        const std::string table = opencl::Tuning(executor().device()).tableName();
        if (table == "default" && isSimulated())
            QSKIP("They are tried with NVIDIA's table");
        for (const auto& [section, benchCase, candidates] : bench::tuningSearchesFor(executor().device())) {
            const bench::BenchValidator validator(benchCase, smallImageFor(benchCase));
            for (const opencl::TuningParameters& parameters : candidates) {
                runtime::Executor trialExecutor(deviceWith({{section, parameters}}));
                const std::string mismatch = validator.mismatchIn(
                    runOnFrames({benchCase.step}, {validator.input()}, {}, trialExecutor).results.at(0));
                QVERIFY2(mismatch.empty(),
                         fmt::format("{} {}: {}", section, bench::describe(parameters), mismatch).c_str());
            }
        }
    }

    void wrongCandidateIsRejectedAndSavedTuningIsLoaded()
    {
        SKIP_IF_SIMULATED();
        const TempDir cache;
        const auto restore = qScopeGuard([before = qgetenv("XDG_CACHE_HOME")] { qputenv("XDG_CACHE_HOME", before); });
        qputenv("XDG_CACHE_HOME", cache.folder().toUtf8());
        const opencl::DeviceInfo& device = executor().device();
        const std::string section = "filter/dense.cl#tiny";
        bench::TuningSearch search{
            section, bench::benchCases(std::vector<std::string>{"convolve-3"}).at(0), {{{"ROWS", 7}}}};
        search.benchCase.image = [] { return randomImage({99, 99}, SampleType::Float32); };

        std::vector<bench::TuningTrial> trials;
        const auto note = [&](const bench::TuningTrial& trial) { trials.push_back(trial); };
        QVERIFY(bench::tune(device, std::span(&search, 1), note, {}).value().empty());
        QVERIFY(trials.at(0).isBestSoFar && !trials.at(1).isBestSoFar);
        VERIFY_CONTAINS(QString::fromStdString(trials.at(1).rejection), "values are off by more than");

        const QString file =
            QString::fromStdString(relativePath(opencl::tuningFileOf(device), cache.folder().toStdString()));
        const int shipped = opencl::Tuning(device).parametersFor(section).at("ROWS");
        cache.write(file, QByteArray::fromStdString(opencl::toJson({{section, {{"ROWS", 1}}}})));
        QCOMPARE(opencl::Tuning(device).parametersFor(section).at("ROWS"),
                 qEnvironmentVariableIsSet("OCELLUS_SHAPES") ? shipped : 1);
        cache.write(file, QByteArray::fromStdString(opencl::toJson({{section, {{"ROWS", 1}, {"RUN", 0}}}})));
        QCOMPARE(opencl::Tuning(device).parametersFor(section).at("ROWS"), shipped);
    }

    void everyOperationHasABenchmark()
    {
        std::vector<bench::BenchCase> cases = bench::benchCases({});
        std::ranges::copy(bench::benchCases(std::vector<std::string>{"run"}), std::back_inserter(cases));
        for (const OperationInfo* operation : ops::catalogue()) {
            const auto runsIt = [operation](const bench::BenchCase& any) {
                return ops::stepIndexOf(operation->name, any.pipeline()).has_value();
            };
            QVERIFY2(std::ranges::any_of(cases, runsIt), std::string(operation->name).c_str());
        }
    }

    void throughputProbesComputeCorrectResults()
    {
        for (const bench::BenchCase& probe : bench::benchCases(std::vector<std::string>{"limit"})) {
            const bench::BenchValidator validator(probe,
                                                  randomImage({16, isSimulated() ? 1 : 301}, SampleType::Float32));
            QCOMPARE(validator.mismatchIn(runOnDevice(probe.step, validator.input())), "");
        }
    }
};

OCELLUS_SUITE(tuning, TuningTest);

} // namespace
} // namespace ocellus::test

#include "tuning_test.moc"
