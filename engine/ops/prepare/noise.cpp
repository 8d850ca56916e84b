#include "engine/opencl/recorder.h"
#include "engine/ops/common/philox.h"
#include "engine/ops/operation.h"
#include "kernels/prepare/noise_constants.h"

#include <cmath>
#include <numbers>

namespace ocellus::ops {
namespace {

/// Mirrors kernels/prepare/noise.cl.
enum class Kind : std::int32_t { Gaussian, Uniform, SaltAndPepper, Poisson };

constexpr std::array<std::string_view, 4> kindNames{"gaussian", "uniform", "salt-and-pepper", "poisson"};
constexpr ChoiceParameter<Kind> kind{.name = "kind",
                                     .label = "Kind",
                                     .options = kindNames,
                                     .defaultValue = Kind::Gaussian,
                                     .help = "Gaussian and uniform noise are added. Poisson noise is shot noise."};

bool isAdded(const Settings& settings)
{
    return settings[kind] == Kind::Gaussian || settings[kind] == Kind::Uniform;
}

bool isSpeckled(const Settings& settings)
{
    return settings[kind] == Kind::SaltAndPepper;
}

constexpr RealParameter sigma{.name = "sigma",
                              .label = "Sigma",
                              .range = {0, 1e6},
                              .defaultValue = 10,
                              .help = "The standard deviation of Gaussian or uniform noise, in the image's units",
                              .relevant = isAdded};
constexpr RealParameter amount{.name = "amount",
                               .label = "Amount",
                               .range = {0, 1},
                               .defaultValue = 0.05,
                               .help = "The fraction of pixels that become salt or pepper",
                               .relevant = isSpeckled};
constexpr AutoParameter salt{.name = "salt",
                             .label = "Salt",
                             .range = {0, 1e9},
                             .initialValue = 255,
                             .help = "Salt's value; when automatic, 65535 at 16 bits and else 255. Pepper is 0.",
                             .relevant = isSpeckled};
constexpr RealParameter photons{.name = "photons",
                                .label = "Photons",
                                .range = {1e-6, 1e6},
                                .defaultValue = 1,
                                .help = "How many photons one unit of brightness stands for; fewer give more noise",
                                .relevant = [](const Settings& settings) { return settings[kind] == Kind::Poisson; }};
constexpr IntParameter seed{.name = "seed",
                            .label = "Seed",
                            .range = {0, std::numeric_limits<int>::max()},
                            .defaultValue = 1,
                            .help = "The random seed. Every frame gets different noise."};

float saltOf(const Settings& settings, SampleType type)
{
    return static_cast<float>(settings[salt].value_or(type == SampleType::UInt16 ? 65535 : 255));
}

float sizeOf(const Settings& settings)
{
    const std::array sizes{settings[sigma], std::numbers::sqrt3 * settings[sigma], settings[amount], settings[photons]};
    return static_cast<float>(sizes.at(static_cast<std::size_t>(settings[kind])));
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& settings, const opencl::DeviceImage& input)
{
    if (isSpeckled(settings) && !settings[salt])
        recorder.reportAutomatic(salt.name, saltOf(settings, input.type));
    const opencl::DeviceImage output = recorder.image(input.shape);
    const opencl::Program program = recorder.program("prepare/noise.cl", {opencl::sampleDefine(input.type)});
    recorder.launch(program, "addNoise", program.strips(input.shape.size(), input.shape.channels), input, output,
                    recorder.tile().area, settings[seed], opencl::FrameNumber(), settings[kind], sizeOf(settings),
                    static_cast<float>(1 / settings[photons]), std::array{0.0F, saltOf(settings, input.type)});
    return output;
}

/// The random numbers of one sample, in order.
class Draws {
public:
    Draws(reference::PhiloxWords counter, std::array<std::uint32_t, 2> key) : counter_(counter), key_(key) {}

    std::uint32_t bits()
    {
        counter_[3] = taken_ / 4;
        return reference::philox(counter_, key_).at(taken_++ % 4);
    }

    double uniform() { return std::ldexp((bits() >> 8) | 1, -24); }

    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::sin(std::numbers::pi * (uniform() - 0.5));
    }

    double poisson(double mean)
    {
        if (mean >= minMeanForNormal) {
            const double z = normal();
            return std::floor(mean + std::sqrt(mean) * z + (z * z - 1) / 6 + 0.5);
        }
        int count = 0;
        for (double product = uniform(); product >= std::exp(-mean); product *= uniform())
            ++count;
        return count;
    }

private:
    reference::PhiloxWords counter_;
    std::array<std::uint32_t, 2> key_;
    std::uint32_t taken_ = 0;
};

ReferenceResult cpuReference(const Settings& settings, const Image& input, int frame)
{
    const auto width = static_cast<std::uint32_t>(input.shape().width);
    const auto channels = static_cast<std::uint32_t>(input.shape().channels);
    const std::array key{static_cast<std::uint32_t>(settings[seed]), static_cast<std::uint32_t>(frame)};
    const Kind chosen = settings[kind];
    const double size = sizeOf(settings);
    const double white = saltOf(settings, input.type());
    const auto noisy = [&](double value, Draws draws) {
        if (chosen == Kind::SaltAndPepper)
            return draws.uniform() >= size ? value : white * (draws.bits() % 2);
        if (chosen == Kind::Poisson)
            return std::isfinite(value) ? draws.poisson(value * size) / size : value;
        return value + size * (chosen == Kind::Gaussian ? draws.normal() : 2 * draws.uniform() - 1);
    };
    Image output = input.as(SampleType::Float32).clone();
    std::uint32_t i = 0;
    for (float& sample : output.samples<float>()) {
        const std::uint32_t channel = chosen == Kind::SaltAndPepper ? 0 : i % channels;
        const std::uint32_t pixel = i++ / channels;
        sample = static_cast<float>(noisy(sample, {{pixel % width, pixel / width, channel}, key}));
    }
    return {output};
}

} // namespace

Operation noiseOperation()
{
    return {.info = {.name = "noise",
                     .label = "Noise",
                     .summary = "Adds random noise, to test a detector's robustness. It is the same on every device.",
                     .settings = {kind, sigma, amount, salt, photons, seed}},
            .record = record,
            .referenceOfFrame = cpuReference,
            .spatialEffect = SpatialEffect::PositionDependent};
}

} // namespace ocellus::ops
