#include "engine/io/inputs.h"

#include "engine/base/ordered_queue.h"
#include "engine/base/text.h"
#include "engine/data/camera_input.h"
#include "engine/io/file_type.h"
#include "engine/io/images/animation.h"
#include "engine/io/images/jpeg_reader.h"
#include "engine/io/images/npy_reader.h"
#include "engine/io/images/pnm_reader.h"
#include "engine/io/images/still_reader.h"
#include "engine/io/tiff/tiff_reader.h"
#include "engine/io/unsupported_formats.h"
#include "engine/io/video/cine_reader.h"
#include "engine/io/video/ser_reader.h"
#include "engine/io/video/video_reader.h"

#include <algorithm>
#include <filesystem>
#include <limits>

namespace ocellus::io {
namespace {

namespace fs = std::filesystem;

OpenedFile openFile(const std::string& path, const PlaneSelection& choice)
{
    const platform::InputFile file(path);
    if (file.size() == 0)
        throw Error(ErrorKind::File, "the file is empty");
    switch (const FileType type = typeOfFile(file)) {
    case FileType::Tiff:
        return openTiff(path);
    case FileType::Npy:
        return openNpy(path, choice);
    case FileType::Jpeg:
        return {openJpeg(path)};
    case FileType::Png:
    case FileType::WebP:
        if (auto animation = type == FileType::Png ? readPngAnimation(file) : readWebPAnimation(file))
            return {openAnimation(path, std::move(*animation))};
        [[fallthrough]];
    case FileType::Bmp:
        return {openStill(path, type)};
    case FileType::Pnm:
        return {openPnm(path)};
    case FileType::Cine:
        return {openCine(path)};
    case FileType::Ser:
        return {openSer(path)};
    case FileType::Unsupported:
        throw unsupportedFormatOf(file.head(signatureBytes)).value().toError("it is");
    default:
        return {openVideo(path)};
    }
}

class Unreadable : public FrameSource {
public:
    explicit Unreadable(std::string cause) : cause_(std::move(cause)) {}

    int frameCount() const override { return 1; }
    Frame read(int /*index*/, const Allocator& /*allocate*/) override { throw Error(ErrorKind::File, "{}", cause_); }

private:
    std::string cause_;
};

/// A damaged file with an image extension counts, so that it is reported instead of silently skipped.
bool isImage(const fs::directory_entry& entry)
{
    std::error_code ignored;
    if (entry.path().filename().string().starts_with('.') || entry.is_directory(ignored))
        return false;
    try {
        return hasImageExtension(entry.path()) || isImageType(typeOfFile(platform::InputFile(entry.path())));
    } catch (const Error&) {
        return false;
    }
}

/// Names the format of the folder's files, if it is a known one.
Error noImagesIn(const std::string& folder)
{
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        try {
            if (const auto format = unsupportedFormatOf(platform::InputFile(entry.path()).head(signatureBytes))) {
                return format->toError(fmt::format("the folder holds no images that can be read: \"{}\" is",
                                                   entry.path().filename().string()));
            }
        } catch (const Error&) {
            continue; // A subfolder, or an unreadable file
        }
    }
    return {ErrorKind::File, "{}", error ? error.message() : "the folder holds no images"};
}

std::vector<std::string> imagesIn(const std::string& folder)
{
    std::error_code error;
    std::vector<std::string> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (isImage(entry))
            paths.push_back(entry.path());
    }
    if (paths.empty())
        throw noImagesIn(folder);
    std::ranges::sort(paths, naturalLess);
    return paths;
}

} // namespace

/// A file, and the series selected from it.
struct Inputs::Opened {
    OpenedFile file;
    std::vector<SelectedSeries> selected;

    static Opened from(const std::string& path, const PlaneSelection& choice, OpenErrorPolicy onOpenError)
    {
        return platform::whileReading(path, [&]() -> Opened {
            try {
                const OpenedFile opened = openFile(path, choice);
                return {opened, selectSeries(opened, choice)};
            } catch (const Error& error) {
                if (onOpenError == OpenErrorPolicy::Throw)
                    throw;
                return {{}, {{std::make_shared<Unreadable>(error.what())}}};
            }
        });
    }
};

Inputs::Inputs(std::span<const std::string> paths, OpenErrorPolicy onOpenError, const PlaneSelection& planes)
{
    for (const std::string& path : paths)
        add({path, planes}, onOpenError);
}

Inputs::Inputs(std::span<const Input> inputs, OpenErrorPolicy onOpenError)
{
    for (const Input& input : inputs)
        add(input, onOpenError);
}

Inputs::Inputs(const std::string& name, std::shared_ptr<FrameSource> frames)
    : given_{{name}}, ranges_{{0, frames->frameCount()}}, frameCount_(frames->frameCount()), passesFramesOn_(true),
      frameRate_(frames->frameRate()), statedRate_(frameRate_)
{
    sources_.push_back({.path = name, .name = name, .series = {std::move(frames)}, .sequence = name});
}

void Inputs::add(const Input& input, OpenErrorPolicy onOpenError)
{
    if (cameraIdOf(input.path))
        throw Error(ErrorKind::Usage, "\"{}\" is a camera, and this needs files. Record it first.", input.path);
    std::error_code ignored;
    const int first = frameCount_;
    const std::vector<std::string> paths =
        fs::is_directory(input.path, ignored) ? platform::whileReading(input.path, [&] { return imagesIn(input.path); })
                                              : std::vector{input.path};
    // Opening mostly waits for the disk or the network, so a folder's files are opened ahead.
    constexpr int filesAtOnce = 16;
    OrderedQueue opening(filesAtOnce, 1);
    for (const std::string& path : paths) {
        opening.push(0, [&]() -> OrderedQueue::InOrder {
            return [&, opened = Opened::from(path, input.planes, onOpenError)] { addFile(path, opened, input); };
        });
    }
    opening.finish();
    ranges_.push_back({first, frameCount_});
    given_.push_back(input);
}

void Inputs::addFile(const std::string& path, const Opened& opened, const Input& within)
{
    const auto& [file, selected] = opened;
    isCalibrated_ |= file.isCalibrated;
    for (const int fileStart = frameCount_; const SelectedSeries& series : selected) {
        if (constexpr int max = unknownCount - 1; series.frames->frameCount() > max - frameCount_)
            throw Error(ErrorKind::File, "With \"{}\", the inputs have more than {} frames.", path, max);
        const std::string name = sourceNameOf(path, series.number);
        Source source{path,
                      name,
                      frameCount_,
                      frameCount_ - fileStart,
                      within.planes,
                      series,
                      std::max(static_cast<int>(file.series.size()), 1),
                      name,
                      frameCount_};
        if (series.frames->frameCount() == 1 && !series.number)
            joinSequence(source, within);
        sources_.push_back(std::move(source));
        frameCount_ += series.frames->frameCount();

        if (!frameRate_)
            frameRate_ = series.frames->frameRate();
        if (!statedRate_)
            statedRate_ = series.all.frameInterval && series.all.times > 1 ? 1 / *series.all.frameInterval : frameRate_;
    }
}

// Consecutive single images of one folder form one sequence, whether the folder or its files were named.
void Inputs::joinSequence(Source& source, const Input& within) const
{
    source.sequence = within.path;
    if (sources_.empty())
        return;
    const Source& last = sources_.back();
    const bool isLastInSameInput = last.firstIndex >= (ranges_.empty() ? 0 : ranges_.back().end);
    const bool areBothNamed = within.path == source.path && given_.back().path == last.path;
    const bool isNeighbour = within.path == source.path
                                 ? areBothNamed && fs::path(last.path).parent_path().lexically_normal() ==
                                                       fs::path(source.path).parent_path().lexically_normal()
                                 : isLastInSameInput;
    if (isNeighbour && last.series.frames->frameCount() == 1 && !last.series.number)
        std::tie(source.sequence, source.sequenceStart) = std::tie(last.sequence, last.sequenceStart);
}

Frame Inputs::read(int index, const Allocator& allocate)
{
    return readBy(&FrameSource::read, index, allocate);
}

Frame Inputs::readUnconverted(int index, const Allocator& allocate)
{
    return readBy(&FrameSource::readUnconverted, index, allocate);
}

Frame Inputs::readBy(Frame (FrameSource::*method)(int, const Allocator&), int index, const Allocator& allocate) const
{
    const Source& source = sourceOf(index);
    FrameSource& frames = *source.series.frames;
    if (passesFramesOn_)
        return (frames.*method)(index, allocate);
    Frame frame =
        platform::whileReading(source.path, [&] { return (frames.*method)(index - source.firstIndex, allocate); });
    frame.source = source.name;
    frame.index = index;
    frame.rate = frame.rate ? frame.rate : frames.frameRate();
    frame.origin = {source.sequence,      index - source.sequenceStart, source.firstPage + index - source.firstIndex,
                    source.planes,        frame.origin.droppedBefore,   source.path,
                    source.series.number, source.series.slices};
    return frame;
}

int Inputs::framesPerStack(FrameRange frames) const
{
    const int length = sourceOf(frames.begin).series.frames->frameCount();
    for (int first = frames.begin; first < frames.end; first += length) {
        if (sourceOf(first).firstIndex != first || sourceOf(first).series.frames->frameCount() != length ||
            frames.end - first < length)
            return 1;
    }
    return frames.size() > length ? length : 1;
}

std::vector<std::string> Inputs::files() const
{
    std::vector<std::string> paths;
    for (const Source& source : sources_) {
        if (source.firstPage == 0)
            paths.push_back(source.path);
    }
    return paths;
}

const Inputs::Source& Inputs::sourceOf(int index) const
{
    if (index < 0 || index >= frameCount_)
        throw Error(ErrorKind::Usage, "There is no frame {}: the input has {}", index, frameCount_);
    return *std::prev(std::ranges::upper_bound(sources_, index, {}, &Source::firstIndex));
}

} // namespace ocellus::io
