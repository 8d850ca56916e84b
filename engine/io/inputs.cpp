#include "engine/io/inputs.h"

#include "engine/base/text.h"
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

OpenedFile openFile(const std::string& path, const PlaneSelection& choice, OpenErrorPolicy onOpenError)
{
    try {
        OpenedFile file = openFile(path, choice);
        file.pages = selectPlanes(std::move(file.pages), file.hyperstack, choice);
        return file;
    } catch (const Error& error) {
        if (onOpenError == OpenErrorPolicy::Throw)
            throw;
        return {std::make_unique<Unreadable>(error.what())};
    }
}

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

void Inputs::add(const Input& input, OpenErrorPolicy onOpenError)
{
    std::error_code ignored;
    const int first = frameCount_;
    if (fs::is_directory(input.path, ignored)) {
        for (const std::string& image : platform::whileReading(input.path, [&] { return imagesIn(input.path); }))
            addFile(image, input, onOpenError);
    } else {
        addFile(input.path, input, onOpenError);
    }
    ranges_.push_back({first, frameCount_});
    given_.push_back(input);
}

void Inputs::addFile(const std::string& path, const Input& within, OpenErrorPolicy onOpenError)
{
    const PlaneSelection& planes = within.planes;
    OpenedFile file = platform::whileReading(path, [&] { return openFile(path, planes, onOpenError); });
    if (constexpr int max = std::numeric_limits<int>::max(); file.pages->frameCount() > max - frameCount_)
        throw Error(ErrorKind::File, "With \"{}\", the inputs have more than {} frames.", path, max);
    if (!hyperstack_ && file.hyperstack && file.hyperstack->needsSelection()) {
        hyperstack_ = std::move(file.hyperstack);
        choice_ = planes;
    }
    isCalibrated_ |= file.isCalibrated;
    Part& part = parts_.emplace_back(path, frameCount_, std::move(file.pages), planes, path, frameCount_);

    // Single images form one sequence if they share a folder input, or are given consecutively.
    const bool isLoose = within.path == path;
    const bool isSingle = part.frames->frameCount() == 1;
    const Part* last = parts_.size() > 1 ? &parts_[parts_.size() - 2] : nullptr;
    const bool hasNeighbour = last && (isLoose ? given_.back().path == last->path
                                               : last->firstIndex >= (ranges_.empty() ? 0 : ranges_.back().end));
    if (isSingle && hasNeighbour && last->frames->frameCount() == 1)
        std::tie(part.sequence, part.sequenceStart) = std::tie(last->sequence, last->sequenceStart);
    else if (isSingle)
        part.sequence = within.path;
    frameCount_ += part.frames->frameCount();
    if (!frameRate_)
        frameRate_ = part.frames->frameRate();
}

Frame Inputs::read(int index, const Allocator& allocate)
{
    const Part& part = partOf(index);
    Frame frame =
        platform::whileReading(part.path, [&] { return part.frames->read(index - part.firstIndex, allocate); });
    frame.source = part.path;
    frame.index = index;
    frame.rate = part.frames->frameRate();
    frame.origin = {part.sequence, index - part.sequenceStart, index - part.firstIndex, part.planes,
                    frame.origin.droppedBefore};
    return frame;
}

std::vector<std::string> Inputs::files() const
{
    std::vector<std::string> paths(parts_.size());
    std::ranges::transform(parts_, paths.begin(), &Part::path);
    return paths;
}

const Inputs::Part& Inputs::partOf(int index) const
{
    if (index < 0 || index >= frameCount_)
        throw Error(ErrorKind::Usage, "There is no frame {}: the input has {}", index, frameCount_);
    return *std::prev(std::ranges::upper_bound(parts_, index, {}, &Part::firstIndex));
}

} // namespace ocellus::io
