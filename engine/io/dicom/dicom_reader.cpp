#include "engine/io/dicom/dicom_reader.h"

#include "engine/base/paths.h"
#include "engine/base/task_queue.h"
#include "engine/io/decoder_pool.h"
#include "engine/io/dicom/dicom_series.h"
#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"
#include "engine/platform/files.h"

#include <algorithm>

namespace ocellus::io {
namespace {

struct DicomPage {
    int file = 0, frame = 0;
    std::optional<PixelSize> pixelSize;
    bool isRescaled = false; ///< True for all pages of a series or none, so that they have one type
    double slope = 1, intercept = 0;
};

class DicomPages : public FrameSource {
public:
    DicomPages(std::vector<std::string> paths, std::vector<DicomPage> pages)
        : paths_(std::move(paths)), pages_(std::move(pages))
    {
    }

    int frameCount() const override { return static_cast<int>(pages_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        const DicomPage& page = pages_.at(index);
        const Image stored = decode(page);
        if (!page.isRescaled || stored.shape().channels > 1)
            return {.image = stored.clone(allocate), .pixelSize = page.pixelSize};
        Image image(stored.shape(), bytesPerSample(stored.type()) > 2 ? SampleType::Float64 : SampleType::Float32,
                    allocate);
        const auto rescale = [&](auto into) {
            stored.visit([&](auto values) {
                std::ranges::transform(values, into.begin(),
                                       [&](double value) { return value * page.slope + page.intercept; });
            });
        };
        if (image.type() == SampleType::Float64)
            rescale(image.samples<double>());
        else
            rescale(image.samples<float>());
        return {.image = image, .pixelSize = page.pixelSize};
    }

private:
    Image decode(const DicomPage& page) const
    {
        const std::string& path = paths_[page.file];
        try {
            // A worker keeps the working folder that it started in.
            return decoders_->run("DICOM", decodeDicomFrameInWorker, absolutePath(path), page.frame);
        } catch (const Error& error) {
            throw paths_.size() > 1 ? error.withContext(fileNameOf(path)) : error;
        }
    }

    std::vector<std::string> paths_;
    std::vector<DicomPage> pages_;
    std::shared_ptr<DecoderPool> decoders_ = DecoderPool::shared();
};

/// Only differences are kept, so the time of the examination is not passed on.
void setDicomTimes(StoredSeries& series, const DicomStack& stack)
{
    constexpr double day = 86400;
    std::vector<double> cycle;
    std::vector<double> clock;
    for (std::size_t plane = 0; plane < stack.planes.size(); plane += stack.slices) {
        const DicomFrame& frame = stack.planes[plane].frame();
        cycle.push_back(frame.cycleSeconds);
        const bool isPastMidnight = !clock.empty() && frame.clockSeconds < clock.back() - day / 2;
        clock.push_back(frame.clockSeconds + (isPastMidnight ? day : 0));
    }
    if (!series.setTimes(cycle))
        series.setTimes(clock);
}

OpenedFile openDicomImages(std::vector<std::string> paths, std::span<const DicomHeader> headers)
{
    const auto micrometres = [](double millimetres) { return withoutRoundingError(1000 * millimetres); };
    OpenedFile opened;
    std::vector<DicomPage> pages;
    PlaneCounter counter;
    for (const DicomStack& stack : arrangeDicomFrames(headers)) {
        counter.addSeries(static_cast<double>(stack.planes.size()));
        StoredSeries& series = opened.series.emplace_back(
            StoredSeries{{1, stack.slices, static_cast<int>(stack.planes.size()) / stack.slices}});
        setDicomTimes(series, stack);
        const bool isRescaled = std::ranges::any_of(stack.planes, [](const DicomPlane& plane) {
            return plane.frame().slope != 1 || plane.frame().intercept != 0;
        });
        std::optional<PixelSize> size;
        if (const auto spacing = stack.planes.front().frame().spacing) {
            size = {micrometres(spacing->front()), micrometres(spacing->back()),
                    stack.sliceSpacing ? std::optional(micrometres(*stack.sliceSpacing)) : std::nullopt};
            opened.isCalibrated = true;
        }
        for (const DicomPlane& plane : stack.planes) {
            series.planes.pages.push_back(static_cast<int>(pages.size()));
            pages.push_back({plane.file, plane.index, size, isRescaled, plane.frame().slope, plane.frame().intercept});
        }
    }
    opened.pages = std::make_shared<DicomPages>(std::move(paths), std::move(pages));
    return opened;
}

} // namespace

DicomFiles openDicomFiles(std::span<const std::string> paths)
{
    constexpr int filesAtOnce = 4;
    const std::shared_ptr<DecoderPool> decoders = DecoderPool::shared();
    TaskQueue reading(filesAtOnce);
    std::vector<std::future<DicomHeader>> pending;
    for (const std::string& path : paths)
        pending.push_back(
            reading.run([&] { return decoders->run("DICOM", readDicomHeaderInWorker, absolutePath(path)); }));

    DicomFiles files;
    std::vector<std::string> images;
    std::vector<DicomHeader> headers;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        try {
            if (DicomHeader header = pending[i].get(); !header.frames.empty()) {
                images.push_back(paths[i]);
                headers.push_back(std::move(header));
            }
        } catch (const Error&) {
            files.damaged.push_back(paths[i]);
        }
    }
    if (!images.empty()) {
        files.opened = openDicomImages(images, headers);
        files.opened->furtherFiles = std::move(images);
    }
    return files;
}

OpenedFile openDicom(const std::string& path)
{
    const std::shared_ptr<DecoderPool> decoders = DecoderPool::shared();
    const DicomHeader header = decoders->run("DICOM", readDicomHeaderInWorker, absolutePath(path));
    if (header.frames.empty())
        throw Error(ErrorKind::File, "this DICOM file holds no image. For a DICOMDIR, open the folder that it is in");
    return openDicomImages({path}, {&header, 1});
}

} // namespace ocellus::io
