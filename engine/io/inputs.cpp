#include "engine/io/inputs.h"

#include "engine/base/ordered_queue.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/data/camera_input.h"
#include "engine/io/czi/czi_reader.h"
#include "engine/io/dicom/dicom_reader.h"
#include "engine/io/file_type.h"
#include "engine/io/folder_listing.h"
#include "engine/io/images/animation.h"
#include "engine/io/images/jpeg_reader.h"
#include "engine/io/images/npy_reader.h"
#include "engine/io/images/pnm_reader.h"
#include "engine/io/images/still_reader.h"
#include "engine/io/nd2/nd2_chunks.h"
#include "engine/io/nd2/nd2_reader.h"
#include "engine/io/tiff/ome_dataset_reader.h"
#include "engine/io/tiff/tiff_reader.h"
#include "engine/io/unsupported_formats.h"
#include "engine/io/video/cine_reader.h"
#include "engine/io/video/ser_reader.h"
#include "engine/io/video/video_reader.h"
#include "engine/io/zarr/zarr_reader.h"

#include <algorithm>
#include <filesystem>
#include <limits>

namespace ocellus::io {
namespace {

namespace fs = std::filesystem;

OpenedFile openFile(const std::string& path, const PlaneSelection& choice)
{
    if (isZarr(path))
        return openZarr(path, choice.axes);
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
    case FileType::Czi:
        return openCzi(path);
    case FileType::Nd2:
        return openNd2(path);
    case FileType::Dicom:
        return openDicom(path);
    case FileType::OmeXml:
        return openOmeCompanion(path);
    case FileType::Unsupported:
        if (platform::extensionOf(path) == ".nd2" && file.head(8).ends_with("jP  "))
            throw unsupportedNd2("the JPEG 2000 container of early NIS-Elements versions");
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

/// How many inputs from the first on are DICOM files of one folder.
std::size_t countDicomFiles(std::span<const Input> inputs)
{
    const std::string folder = folderOf(inputs.front().path);
    return std::ranges::find_if_not(inputs,
                                    [&](const Input& input) {
                                        return input.planes == inputs.front().planes &&
                                               folderOf(input.path) == folder && isDicomFile(input.path);
                                    }) -
           inputs.begin();
}

std::vector<Input> inputsOf(std::span<const std::string> paths, const PlaneSelection& planes)
{
    std::vector<Input> inputs;
    for (const std::string& path : paths)
        inputs.push_back({path, planes});
    return inputs;
}

} // namespace

/// A file, and the series selected from it.
struct Inputs::Opened {
    OpenedFile file;
    std::vector<SelectedSeries> selected;

    /// Opens the path, unless `file` is given.
    static Opened from(const std::string& path, const PlaneSelection& choice, OpenErrorPolicy onOpenError,
                       const std::optional<OpenedFile>& file = {})
    {
        return platform::whileReading(path, [&]() -> Opened {
            try {
                const OpenedFile opened = file ? *file : openFile(path, choice);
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
    : Inputs(inputsOf(paths, planes), onOpenError)
{
}

Inputs::Inputs(std::span<const Input> inputs, OpenErrorPolicy onOpenError, RelatedInputs related)
{
    while (!inputs.empty()) {
        if (related == RelatedInputs::Separate)
            fileOfSharedSeries_.clear();
        const std::size_t dicomFiles = related == RelatedInputs::Join ? countDicomFiles(inputs) : 0;
        if (dicomFiles > 1)
            addNamedDicomFiles(inputs.first(dicomFiles), onOpenError);
        else
            add(inputs.front(), onOpenError);
        inputs = inputs.subspan(std::max<std::size_t>(dicomFiles, 1));
    }
}

// They are read as their folder would be. The first gets all the frames.
void Inputs::addNamedDicomFiles(std::span<const Input> inputs, OpenErrorPolicy onOpenError)
{
    std::vector<std::string> paths(inputs.size());
    std::ranges::transform(inputs, paths.begin(), &Input::path);
    const std::string parent = folderOf(paths.front());
    const Input folder{parent.empty() ? absolutePath("") : parent, inputs.front().planes};
    const int first = frameCount_;
    for (const std::string& path : addDicomFiles(paths, folder, onOpenError))
        addFile(path, Opened::from(path, folder.planes, onOpenError), folder);
    if (frameCount_ == first)
        throw Error(ErrorKind::File, "None of the DICOM files from \"{}\" on holds an image.", paths.front());
    for (const Input& input : inputs) {
        ranges_.push_back({&input == inputs.data() ? first : frameCount_, frameCount_});
        given_.push_back(input);
    }
}

std::vector<std::string> Inputs::addDicomFiles(std::span<const std::string> paths, const Input& folder,
                                               OpenErrorPolicy onOpenError)
{
    DicomFiles files = platform::whileReading(folder.path, [&] { return openDicomFiles(paths); });
    if (const std::string path = withoutTrailingSlash(folder.path); files.opened)
        addFile(path, Opened::from(path, folder.planes, onOpenError, files.opened), folder);
    return std::move(files.damaged);
}

Inputs::Inputs(const Input& input, const OpenedFile& file)
{
    addFile(input.path, {file, selectSeries(file, input.planes)}, input);
    ranges_.push_back({0, frameCount_});
    given_.push_back(input);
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
    const bool isStore = isZarr(input.path);
    std::vector paths{isStore ? withoutTrailingSlash(input.path) : input.path};
    if (!isStore && fs::is_directory(input.path, ignored)) {
        const auto listing = platform::whileReading(input.path, [&] { return FolderListing(input.path); });
        paths = listing.images;
        std::ranges::copy_if(addDicomFiles(listing.dicom, input, onOpenError), std::back_inserter(paths),
                             isMarkedAsDicom);
        if (paths.empty() && frameCount_ == first)
            platform::whileReading(input.path, [&] { throw noImagesIn(input.path); });
    }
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
    furtherFiles_.insert(file.furtherFiles.begin(), file.furtherFiles.end());
    for (const int fileStart = frameCount_; const SelectedSeries& series : selected) {
        if (!file.series.empty() && isRepeated(file.series[series.number.value_or(0)], path, within.planes))
            continue;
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

bool Inputs::isRepeated(const StoredSeries& series, const std::string& path, const PlaneSelection& planes)
{
    if (series.identity.empty())
        return false;
    const std::string key =
        fmt::format("{} {} {}", planes.channel.value_or(-1), planes.time.value_or(-1), series.identity);
    return fileOfSharedSeries_.try_emplace(key, path).first->second != path;
}

// Consecutive single images of one folder form one sequence, whether the folder or its files were named.
void Inputs::joinSequence(Source& source, const Input& within) const
{
    source.sequence = within.path;
    if (sources_.empty())
        return;
    const Source& last = sources_.back();
    const bool isLastInSameInput = last.firstIndex >= (ranges_.empty() ? 0 : ranges_.back().end);
    const bool areBothNamed = within.path == source.path && !given_.empty() && given_.back().path == last.path;
    const bool isNeighbour = within.path == source.path
                                 ? areBothNamed && normalPath(folderOf(last.path)) == normalPath(folderOf(source.path))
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

std::optional<Frame> Inputs::ready(int index) const
{
    const Source& source = sourceOf(index);
    if (!source.series.frames->ready(index - source.firstIndex))
        return std::nullopt;
    return readBy(&FrameSource::read, index, allocateOnHeap);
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
    std::set<std::string> further = furtherFiles_;
    for (const std::string& path : paths)
        further.erase(path);
    paths.insert(paths.end(), further.begin(), further.end());
    return paths;
}

const Inputs::Source& Inputs::sourceOf(int index) const
{
    if (index < 0 || index >= frameCount_)
        throw Error(ErrorKind::Usage, "There is no frame {}: the input has {}", index, frameCount_);
    return *std::prev(std::ranges::upper_bound(sources_, index, {}, &Source::firstIndex));
}

} // namespace ocellus::io
