#include "engine/runtime/setting_file_cache.h"

#include "engine/base/text.h"
#include "engine/data/opencv_view.h"
#include "engine/io/file_type.h"
#include "engine/io/images/npy_reader.h"
#include "engine/io/inputs.h"
#include "engine/io/label_file.h"
#include "engine/platform/file_version.h"
#include "engine/platform/files.h"

#include <opencv2/core.hpp>

#include <numeric>

namespace ocellus::runtime {

Matrix readWeights(const std::string& path)
{
    return platform::whileReading(path, [&] {
        const platform::InputFile file(path);
        if (io::typeOfFile(file) == io::FileType::Npy)
            return io::readNpyMatrix(file);
        constexpr std::size_t largestText = 128'000'000;
        const std::string text = decodeText(file.all(largestText));
        if (text.find('\0') != std::string::npos)
            throw Error(ErrorKind::Usage, "weights must be text, such as CSV, or a .npy file");
        return parseMatrix(text);
    });
}

LoadedImage SettingFileCache::findOrRead(const std::string& path, std::string_view part,
                                         const std::function<LoadedImage()>& read)
{
    const std::scoped_lock lock(mutex_);
    const std::string version = platform::fileVersionOf(path).append(part);
    for (const CacheEntry& cached : cache_) {
        if (cached.image.path == path && cached.version == version)
            return cached.image;
    }
    constexpr std::size_t maxCached = 4;
    cache_.push_front({version, read()});
    cache_.resize(std::min(cache_.size(), maxCached));
    return cache_.front().image;
}

LoadedImage SettingFileCache::readImage(const std::string& path)
{
    return findOrRead(path, {}, [&]() -> LoadedImage {
        const Image stored = io::Inputs(std::span(&path, 1)).read(0, allocateOnHeap).image;
        const Image image = stored.as(deviceTypeOf(stored.type()));
        std::vector<double> means;
        for (int channel = 0; channel < image.shape().channels; ++channel)
            means.push_back(cv::mean(asMat(image.channel(channel)))[0]);
        if (!std::isfinite(std::reduce(means.begin(), means.end())))
            throw Error(ErrorKind::File, "\"{}\" holds values that are not finite", path);
        return {path, image, means};
    });
}

LoadedImage SettingFileCache::readStack(const std::string& path)
{
    return findOrRead(path, " stack", [&] {
        io::Inputs inputs(std::span(&path, 1));
        LoadedImage stack{path};
        for (int index = 0; index < inputs.frameCount(); ++index) {
            const Frame frame = inputs.read(index, allocateOnHeap);
            if (constexpr std::size_t max = std::size_t{1} << 29;
                frame.image.shape().samples() * inputs.frameCount() > max)
                throw Error(ErrorKind::File, "\"{}\" has more than {} samples", path, max);
            if (index > 0 && frame.image.shape() != stack.slices.front().shape())
                throw Error(ErrorKind::File, "the frames of \"{}\" differ in size", path);
            stack.slices.push_back(frame.image.as(deviceTypeOf(frame.image.type())));
            stack.pixelSize = frame.pixelSize;
            if (!cv::checkRange(asMat(stack.slices.back())))
                throw Error(ErrorKind::File, "\"{}\" holds values that are not finite", path);
        }
        stack.image = stack.slices.front();
        return stack;
    });
}

LoadedImage SettingFileCache::readLabels(const std::string& pattern, const Frame& frame, bool isVolume)
{
    const io::LabelFile file(pattern, frame);
    return findOrRead(file.path(), isVolume ? " volume" : fmt::format(" frame {}", file.index()), [&] {
        io::RankedLabels ranked = isVolume ? file.readVolume() : file.readFrame();
        return LoadedImage{.path = file.path(), .image = ranked.image, .labels = std::move(ranked.numbers)};
    });
}

Pipeline SettingFileCache::withFilesRead(Pipeline pipeline)
{
    for (Step& step : pipeline) {
        for (const Setting& setting : step.operation->settings) {
            const auto* file = std::get_if<FileName>(&step.settings.valueOf(setting));
            try {
                if (!file || !step.enabled || setting.kind == Setting::Kind::KernelFile || setting.holdsLabels)
                    continue;
                if (setting.kind == Setting::Kind::Matrix)
                    step.settings.set(setting, readWeights(file->path));
                else
                    step.settings.set(setting, setting.readsStack ? readStack(file->path) : readImage(file->path));
            } catch (const Error& error) {
                throw error.withContext(setting.name)
                    .inStep(static_cast<int>(&step - pipeline.data()), step.operation->name);
            }
        }
    }
    return pipeline;
}

std::vector<std::string> filesNamedBy(const Pipeline& pipeline)
{
    std::vector<std::string> paths;
    for (const Step& step : pipeline) {
        for (const auto& [name, value] : step.settings.given()) {
            if (std::holds_alternative<FileName>(value) || std::holds_alternative<KernelText>(value))
                paths.push_back(formatValue(value));
        }
    }
    return paths;
}

} // namespace ocellus::runtime
