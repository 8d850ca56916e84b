#include "engine/io/tiff/ome_dataset_reader.h"

#include "engine/base/paths.h"
#include "engine/io/file_type.h"
#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"
#include "engine/io/tiff/tiff_directories.h"
#include "engine/io/tiff/tiff_layout.h"
#include "engine/io/tiff/tiff_page.h"
#include "engine/platform/file_system.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

namespace ocellus::io {
namespace {

/// A TIFF of a dataset. It is first opened when one of its planes is read.
class OmeMember {
public:
    OmeMember(std::string path, std::string uuid) : path_(std::move(path)), uuid_(std::move(uuid)) {}

    /// Calls `use` with the file at that directory.
    auto atDirectory(int index, const auto& use)
    {
        try {
            TiffFile file(path_, "rm");
            file.seek(offsetOf(file, index));
            return use(file);
        } catch (const Error& error) {
            throw error.withContext(fileNameOf(path_));
        }
    }

private:
    std::uint64_t offsetOf(const TiffFile& file, int index)
    {
        const std::scoped_lock lock(mutex_);
        if (offsets_.empty()) {
            const std::string own = OmeLinks::parse(file.text(TIFFTAG_IMAGEDESCRIPTION)).uuid;
            if (!own.empty() && !uuid_.empty() && own != uuid_)
                throw Error(ErrorKind::File, "it has the name of a file of this OME dataset, but belongs to another");
            for (const TiffDirectory& directory : listTiffDirectories(file))
                offsets_.push_back(directory.offset);
        }
        if (index >= std::ssize(offsets_))
            throw Error(ErrorKind::File, "it has {} pages, and its OME dataset needs more", offsets_.size());
        return offsets_[index];
    }

    std::string path_, uuid_;
    std::mutex mutex_;
    std::vector<std::uint64_t> offsets_;
};

class OmeDatasetPages : public FrameSource {
public:
    /// Returns the page's number.
    int add(const std::shared_ptr<OmeMember>& member, int directory, const std::optional<PixelSize>& pixelSize)
    {
        pages_.push_back({member, directory, pixelSize});
        return frameCount() - 1;
    }

    int channelsPerPage() const
    {
        return pages_.front().member->atDirectory(pages_.front().directory,
                                                  [](TiffFile& file) { return TiffLayout(file).dataChannels(); });
    }

    int frameCount() const override { return static_cast<int>(pages_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        const Page& page = pages_.at(index);
        return page.member->atDirectory(page.directory, [&](TiffFile& file) {
            return readTiffFrame(file, 0, {.paletteIsDisplayOnly = true}, page.pixelSize, allocate);
        });
    }

private:
    struct Page {
        std::shared_ptr<OmeMember> member;
        int directory = 0;
        std::optional<PixelSize> pixelSize;
    };

    std::vector<Page> pages_;
};

/// Some programs state the full path that the file first had. It is then looked for beside the others.
std::string omeFilePath(const std::string& folder, const std::string& stated)
{
    try {
        return pathWithin(folder, stated);
    } catch (const Error&) {
        return joinPath(folder, stated.substr(stated.find_last_of("/\\") + 1));
    }
}

/// The path of each file that the images have planes in.
std::map<int, std::string> omeFilePaths(const OmeDataset& dataset, const std::string& folder)
{
    std::map<int, std::string> paths;
    for (const OmeDataset::Image& image : dataset.images) {
        for (const OmeDataset::Plane& plane : image.planes) {
            if (plane.file >= 0 && !paths.contains(plane.file))
                paths[plane.file] = omeFilePath(folder, dataset.files[plane.file].name);
        }
    }
    return paths;
}

bool isPresent(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

OpenedFile openOmeImages(const OmeDataset& dataset, const std::map<int, std::string>& paths)
{
    OpenedFile opened;
    std::map<int, std::shared_ptr<OmeMember>> members;
    for (const auto& [file, path] : paths) {
        if (!isPresent(path))
            throw Error(ErrorKind::File, "its OME dataset also needs \"{}\", which is missing", path);
        members[file] = std::make_shared<OmeMember>(path, dataset.files[file].uuid);
        opened.furtherFiles.push_back(path);
    }
    const auto pages = std::make_shared<OmeDatasetPages>();
    PlaneCounter counter;
    for (const auto& [image, planes] : dataset.images) {
        const Hyperstack& stated = *image.hyperstack;
        std::vector<PlacedPage> placed;
        std::string identity;
        for (int index = 0; index < std::ssize(stated.pages); ++index) {
            const OmeDataset::Plane& plane = planes[stated.pages[index]];
            if (plane.file < 0)
                continue;
            placed.push_back({index % stated.channels, index / stated.channels % stated.slices,
                              index / stated.channels / stated.slices,
                              pages->add(members.at(plane.file), plane.directory, image.pixelSize)});
            if (identity.empty())
                identity = fmt::format("{} {}", platform::realPath(paths.at(plane.file)), plane.directory);
        }
        // An acquisition that was stopped early lacks its last time points. No other plane may be missing.
        const PlaneGrid grid(placed, -1, counter);
        if (std::ranges::count(grid.planes.pages, -1) > 0 || grid.planes.channels != stated.channels ||
            grid.times.back() - grid.times.front() >= grid.planes.times)
            throw Error(ErrorKind::File, "its OME metadata names no file for some planes of an image");
        opened.series.push_back(
            {grid.planes, image.name, image.channels, image.frameInterval, image.acquisition, {}, identity});
        opened.isCalibrated |= image.pixelSize.has_value();
    }
    opened.channelsPerPage = pages->channelsPerPage();
    opened.pages = pages;
    return opened;
}

/// The XML of a companion file, or of the TIFF that holds a dataset's metadata.
std::string readOmeXml(const std::string& path)
{
    const platform::InputFile file(path);
    return typeOfFile(file) == FileType::Tiff ? std::string(TiffFile(path, "rm").text(TIFFTAG_IMAGEDESCRIPTION))
                                              : file.all(maxMetadataBytes);
}

} // namespace

std::optional<OpenedFile> openOmeDataset(const std::string& path, std::string_view description)
{
    const std::string folder = folderOf(path);
    const std::string name = fileNameOf(path);
    const OmeLinks links = OmeLinks::parse(description);
    const std::string metadata = links.metadataFile.empty() ? "" : omeFilePath(folder, links.metadataFile);
    if (metadata.empty() ? !links.namesSeveralFiles : !isPresent(metadata))
        return std::nullopt;
    OmeDataset dataset =
        metadata.empty() ? OmeDataset::parse(description, name) : platform::whileReading(metadata, [&] {
            return OmeDataset::parse(readOmeXml(metadata), links.metadataFile);
        });

    const auto own = static_cast<int>(std::ranges::find_if(dataset.files,
                                                           [&](const OmeDataset::File& file) {
                                                               return links.uuid.empty() || file.uuid.empty()
                                                                          ? file.name == name
                                                                          : file.uuid == links.uuid;
                                                           }) -
                                      dataset.files.begin());
    std::erase_if(dataset.images, [&](const OmeDataset::Image& image) {
        return std::ranges::count(image.planes, own, &OmeDataset::Plane::file) == 0;
    });
    if (dataset.images.empty())
        return std::nullopt;
    dataset.files[own].name = name; // It may have been renamed.
    const std::map<int, std::string> paths = omeFilePaths(dataset, folder);
    const auto present = std::ranges::count_if(paths, [](const auto& file) { return isPresent(file.second); });
    if (present == 1 && (metadata.empty() || paths.size() > 1))
        return std::nullopt;
    OpenedFile opened = openOmeImages(dataset, paths);
    if (!metadata.empty())
        opened.furtherFiles.push_back(metadata);
    return opened;
}

OpenedFile openOmeCompanion(const std::string& path)
{
    const OmeDataset dataset = OmeDataset::parse(readOmeXml(path), "");
    if (dataset.images.empty())
        throw Error(ErrorKind::File, "this OME-XML file names no TIFF files. Convert it to OME-TIFF, for example with "
                                     "Bio-Formats' bfconvert");
    return openOmeImages(dataset, omeFilePaths(dataset, folderOf(path)));
}

} // namespace ocellus::io
