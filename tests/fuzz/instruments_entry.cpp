// The libFuzzer entry point for instruments' files. It needs only engine/io, so it builds much sooner than the other.

#include "engine/io/czi/czi_reader.h"
#include "engine/io/decoder_pool.h"
#include "engine/io/dicom/dicom_reader.h"
#include "engine/io/nd2/nd2_reader.h"
#include "engine/io/tiff/ome_dataset_reader.h"
#include "engine/io/tiff/ome_description.h"
#include "engine/io/zarr/zarr_reader.h"
#include "tests/fuzz/target.h"

#include <algorithm>
#include <filesystem>

namespace ocellus::fuzz {
namespace {

/// A frame may rightly be far larger than its file, and filling such frames would take all the time.
Memory allocateSmall(std::size_t bytes)
{
    if (bytes > 1 << 20)
        throw Error(ErrorKind::File, "too large to try");
    return allocateOnHeap(bytes);
}

void readEnds(const io::OpenedFile& file)
{
    require(!file.series.empty());
    for (const io::StoredSeries& series : file.series) {
        const io::Hyperstack& planes = series.planes;
        require(!planes.pages.empty() && planes.pages.size() == planes.indexOf(0, 0, planes.times));
        require(series.times.empty() || std::ssize(series.times) == planes.times);
        require(
            std::ranges::all_of(planes.pages, [&](int page) { return page >= 0 && page < file.pages->frameCount(); }));
    }
    for (const int page : {file.series.front().planes.pages.front(), file.series.back().planes.pages.back()})
        ignoreError([&] { file.pages->read(page, allocateSmall); });
}

/// Keeps the worker running from one input to the next.
void holdDecoders()
{
    // Never destroyed, since stopping a worker needs the thread pool, which may be gone at exit.
    [[maybe_unused]] static const auto* const pool = new std::shared_ptr(io::DecoderPool::shared());
}

void readCzi(std::string_view bytes)
{
    holdDecoders();
    readEnds(io::openCzi(asFile(bytes)));
}

void readNd2(std::string_view bytes)
{
    readEnds(io::openNd2(asFile(bytes)));
}

void readDicom(std::string_view bytes)
{
    holdDecoders();
    readEnds(io::openDicom(asFile(bytes)));
}

/// The input is the group's metadata, the array's and the first chunk, with a form feed after each of the first two.
void readZarr(std::string_view bytes, const std::array<const char*, 3>& names)
{
    for (const char* name : names) {
        const std::size_t end = name == names.back() ? bytes.size() : std::min(bytes.find('\f'), bytes.size());
        std::filesystem::create_directories(std::filesystem::path(pathOf(name)).parent_path());
        asFile(bytes.substr(0, end), name);
        bytes.remove_prefix(std::min(end + 1, bytes.size()));
    }
    ignoreError([] { readEnds(io::openZarr(pathOf("store"), "")); });
    readEnds(io::openZarr(pathOf("store/0"), ""));
}

void readZarr2(std::string_view bytes)
{
    readZarr(bytes, {"store/.zattrs", "store/0/.zarray", "store/0/0.0.0.0.0"});
}

void readZarr3(std::string_view bytes)
{
    readZarr(bytes, {"store/zarr.json", "store/0/zarr.json", "store/0/c/0/0/0"});
}

void readOmeDataset(std::string_view bytes)
{
    asFile({}, "b.tif");
    ignoreError([&] { io::openOmeDataset(asFile({}, "a.tif"), bytes); });
    const io::OmeDataset dataset = io::OmeDataset::parse(bytes, "a.tif");
    for (const io::OmeDataset::Image& image : dataset.images) {
        require(image.planes.size() == image.described.hyperstack->pages.size());
        for (const io::OmeDataset::Plane& plane : image.planes)
            require(plane.file < std::ssize(dataset.files) && plane.directory >= 0);
    }
}

constexpr std::array<Target, 6> instrumentTargets{{{"czi", readCzi},
                                                   {"nd2", readNd2},
                                                   {"dicom", readDicom},
                                                   {"zarr2", readZarr2},
                                                   {"zarr3", readZarr3},
                                                   {"companion", readOmeDataset}}};

} // namespace
} // namespace ocellus::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    ocellus::fuzz::runTarget(ocellus::fuzz::instrumentTargets, {data, size});
    return 0;
}
