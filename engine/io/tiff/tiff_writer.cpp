#include "engine/data/mosaic.h"
#include "engine/io/image_writer.h"
#include "engine/io/tiff/imagej_channels.h"
#include "engine/io/tiff/imagej_description.h"
#include "engine/io/tiff/tiff_file.h"
#include "engine/io/tiff/tiff_pyramid.h"
#include "engine/io/written_axes.h"

namespace ocellus::io {
namespace {

/// Writes a hyperstack as ImageJ does: a page per channel, then slices, then time points.
class TiffWriter : public Writer {
public:
    TiffWriter(const std::string& path, int frameCount) : Writer(path), frameCount_(frameCount) {}

    void write(const FrameResult& result) override
    {
        if (result.frame.mosaic && result.frame.mosaic->render) {
            describingErrors([&] { writePyramid(result); });
            return;
        }
        const int channels = result.image.shape().channels;
        const bool isOnePage =
            channels == 1 || (channels == 3 && (result.frame.image.empty() || result.frame.isColour()));
        if (tiff_ && (isOnePage ? 0 : channels) != std::ssize(axes_.channels))
            throw needsSeveralFiles(file().path(), "frames with different channels");
        describingErrors([&] {
            if (!tiff_)
                open(result, isOnePage ? 0 : channels);
            for (int channel = 0; channel < (isOnePage ? 1 : channels); ++channel)
                writePage(isOnePage ? result.image : result.image.channel(channel), result.imagePixelSize());
        });
        written_.add(result.frame);
    }

private:
    void describingErrors(const std::function<void()>& calls)
    {
        try {
            calls();
        } catch (const platform::FileError& error) {
            throw file().failure(error.what());
        }
    }

    void writePyramid(const FrameResult& result)
    {
        if (!tiff_) {
            tiff_ = std::make_unique<TiffFile>(file().stagingPath(), "w8");
            tiff_->set(TIFFTAG_IMAGEDESCRIPTION, omeDescriptionOfMosaic(result.frame, frameCount_).c_str());
        }
        writeMosaicPages(*tiff_, result.frame);
    }

    void open(const FrameResult& first, int channels)
    {
        // Fewer programs read BigTIFF, so use it only if the file may exceed classic TIFF's 4 GB.
        constexpr std::size_t classicLimit = 4'000'000'000;
        constexpr std::size_t directoryBytes = 256;
        const bool isBig = (first.image.bytes().size() + (channels + 1) * directoryBytes) * frameCount_ > classicLimit;
        tiff_ = std::make_unique<TiffFile>(file().stagingPath(), isBig ? "w8" : "w");

        const std::shared_ptr<const SeriesInfo>& series = first.frame.series;
        pixelSize_ = first.imagePixelSize();
        axes_.channels = series ? series->channels : std::vector<Channel>();
        axes_.channels.resize(channels);
        if (first.frame.rate)
            axes_.frameInterval = 1 / *first.frame.rate;

        // Reserve room for the description.
        isDescribed_ = pixelSize_ || channels > 0 || (frameCount_ > 1 && (series || axes_.frameInterval));
        if (isDescribed_)
            tiff_->set(TIFFTAG_IMAGEDESCRIPTION, std::string(descriptionLength, '\n').c_str());
        writeImageJChannels(*tiff_, axes_.channels);
    }

    void finish() override
    {
        axes_.slices = written_.slices();
        // Without channels or times to describe, the pages are left as a plain stack.
        if (!axes_.channels.empty() || axes_.frameInterval || axes_.slices > 1 ||
            (written_.series() && written_.series()->times > 1))
            axes_.times = written_.frames() / axes_.slices;
        tiff_.reset();
        if (!isDescribed_)
            return;
        std::string description = ImageJDescription::format(axes_, pixelSize_);
        description.resize(descriptionLength, '\n');
        const std::uint64_t offset = TiffFile(file().stagingPath(), "rm").entry(TIFFTAG_IMAGEDESCRIPTION).value().value;
        file().overwrite(offset, description);
    }

    void writePage(Image image, const std::optional<PixelSize>& pixelSize)
    {
        const auto [width, height, channels] = image.shape();
        tiff_->set(TIFFTAG_IMAGEWIDTH, width);
        tiff_->set(TIFFTAG_IMAGELENGTH, height);
        tiff_->set(TIFFTAG_ROWSPERSTRIP, height);
        tiff_->set(TIFFTAG_SAMPLESPERPIXEL, channels);
        tiff_->set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        tiff_->set(TIFFTAG_PHOTOMETRIC, channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
        tiff_->setSampleType(image.type());
        if (pixelSize) {
            tiff_->set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
            tiff_->set(TIFFTAG_XRESOLUTION, 1 / pixelSize->x);
            tiff_->set(TIFFTAG_YRESOLUTION, 1 / pixelSize->y);
        }
        const auto bytes = static_cast<tmsize_t>(image.bytes().size());
        tiff_->require(TIFFWriteRawStrip(tiff_->handle(), 0, image.bytes().data(), bytes) == bytes);
        tiff_->require(TIFFWriteDirectory(tiff_->handle()) == 1);
    }

    static constexpr std::size_t descriptionLength = 200;

    int frameCount_;
    bool isDescribed_ = false;
    std::unique_ptr<TiffFile> tiff_;
    SeriesInfo axes_; ///< Of the file
    WrittenAxes written_;
    std::optional<PixelSize> pixelSize_;
};

} // namespace

std::unique_ptr<Writer> openTiffWriter(const std::string& path, const ImageWriterOptions& options)
{
    return std::make_unique<TiffWriter>(path, options.frameCount);
}

} // namespace ocellus::io
