#include "engine/io/image_writer.h"
#include "engine/io/tiff/imagej_description.h"
#include "engine/io/tiff/tiff_file.h"

#include <cerrno>

namespace ocellus::io {
namespace {

class TiffWriter : public Writer {
public:
    TiffWriter(const std::string& path, int frameCount) : Writer(path), frameCount_(frameCount) {}

    void write(const FrameResult& result) override
    {
        try {
            errno = 0;
            writePage(result.image, result.imagePixelSize());
        } catch (const Error&) {
            throw file().failure(errno != 0 || !tiff_ ? errnoMessage() : tiff_->lastError());
        }
    }

private:
    void finish() override { tiff_.reset(); }

    void writePage(Image image, const std::optional<PixelSize>& pixelSize)
    {
        const bool isFirst = !tiff_;
        if (isFirst) {
            // Fewer programs read BigTIFF, so use it only if the file may exceed classic TIFF's 4 GB.
            constexpr std::size_t classicLimit = 4'000'000'000;
            constexpr std::size_t directoryBytes = 256;
            const bool big = (image.bytes().size() + directoryBytes) * frameCount_ > classicLimit;
            tiff_ = std::make_unique<TiffFile>(file().stagingPath(), big ? "w8" : "w");
        }
        const auto [width, height, channels] = image.shape();
        tiff_->set(TIFFTAG_IMAGEWIDTH, width);
        tiff_->set(TIFFTAG_IMAGELENGTH, height);
        tiff_->set(TIFFTAG_ROWSPERSTRIP, height);
        tiff_->set(TIFFTAG_SAMPLESPERPIXEL, channels);
        tiff_->set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        tiff_->set(TIFFTAG_PHOTOMETRIC, channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
        tiff_->set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytesPerSample(image.type())));
        tiff_->set(TIFFTAG_SAMPLEFORMAT, image.type() == SampleType::Float32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
        if (pixelSize) {
            tiff_->set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
            tiff_->set(TIFFTAG_XRESOLUTION, 1 / pixelSize->x);
            tiff_->set(TIFFTAG_YRESOLUTION, 1 / pixelSize->y);
        }
        if (pixelSize && isFirst)
            tiff_->set(TIFFTAG_IMAGEDESCRIPTION, ImageJDescription::format(*pixelSize).c_str());

        const auto bytes = static_cast<tmsize_t>(image.bytes().size());
        tiff_->require(TIFFWriteRawStrip(tiff_->handle(), 0, image.bytes().data(), bytes) == bytes);
        tiff_->require(TIFFWriteDirectory(tiff_->handle()) == 1);
    }

    int frameCount_;
    std::unique_ptr<TiffFile> tiff_;
};

} // namespace

std::unique_ptr<Writer> openTiffWriter(const std::string& path, const ImageWriterOptions& options)
{
    return std::make_unique<TiffWriter>(path, options.frameCount);
}

} // namespace ocellus::io
