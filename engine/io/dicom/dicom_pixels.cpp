#include "engine/data/opencv_view.h"
#include "engine/io/byte_reader.h"
#include "engine/io/dicom/dicom_attributes.h"
#include "engine/io/dicom/dicom_file.h"
#include "engine/io/dicom/dicom_rle.h"
#include "engine/io/raw_samples.h"
#include "engine/platform/file_version.h"

#include <gdcmBoxRegion.h>
#include <gdcmImageRegionReader.h>
#include <gdcmPixmapReader.h>
#include <gdcmSequenceOfFragments.h>
#include <opencv2/imgproc.hpp>

#include <cstring>

namespace ocellus::io {
namespace {

Error undecodableDicom()
{
    return {ErrorKind::File, "its DICOM pixel data is damaged, or in a form that GDCM cannot decode"};
}

/// Decodes the frames of one file: one at a time if GDCM can, and otherwise all at once.
class DicomDecoder {
public:
    explicit DicomDecoder(const std::string& path) : path_(path), version_(platform::fileVersionOf(path))
    {
        limitMemoryForDicom(platform::InputFile(path), 0);
        gdcm::Reader reader;
        reader.SetFileName(path.c_str());
        const gdcm::Tag pixelData(static_cast<std::uint32_t>(DicomTag::PixelData));
        if (!reader.ReadUpToTag(pixelData, {pixelData}))
            throw undecodableDicom();
        top_ = DicomAttributes(reader.GetFile().GetDataSet());
        shape_ = checkedShape(top_.unsignedShort(DicomTag::Columns, 0), top_.unsignedShort(DicomTag::Rows, 0),
                              top_.unsignedShort(DicomTag::SamplesPerPixel, 1));
        frames_ = std::max(top_.number(DicomTag::NumberOfFrames, 1), 1.0);
        const int bits = top_.unsignedShort(DicomTag::BitsAllocated, 0);
        frameBytes_ = shape_.samples() * ((bits + 7) / 8);
        const gdcm::TransferSyntax& syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
        const bool isSubsampled = top_.text(DicomTag::PhotometricInterpretation).ends_with("422");
        isWideColourRle_ = syntax == gdcm::TransferSyntax::RLELossless && shape_.channels > 1 && bits > 8;
        if (frames_ > 1 && bits % 8 == 0 && !isWideColourRle_ && !syntax.IsEncoded() &&
            (syntax.IsEncapsulated() || !isSubsampled)) {
            regions_ = std::make_unique<gdcm::ImageRegionReader>();
            regions_->SetFileName(path.c_str());
            if (!regions_->ReadInformation())
                regions_.reset();
        }
    }

    bool isCurrentFor(const std::string& path) const
    {
        return path == path_ && version_ == platform::fileVersionOf(path);
    }

    Image decode(int frame)
    {
        if (regions_) {
            limitMemoryForDicom(platform::InputFile(path_), frameBytes_);
            gdcm::BoxRegion box;
            box.SetDomain(0, shape_.width - 1, 0, shape_.height - 1, frame, frame);
            regions_->SetRegion(box);
            std::string bytes(regions_->ComputeBufferLength(), '\0');
            if (regions_->ReadIntoBuffer(bytes.data(), bytes.size()))
                return interpret(regions_->GetImage(), bytes, 0);
            regions_.reset();
        }
        if (!whole_)
            decodeAll();
        return interpret(whole_->GetPixmap(), allFrames_, frame);
    }

private:
    void decodeAll()
    {
        constexpr double maxBytes = 1U << 31U;
        const double size = frames_ * static_cast<double>(frameBytes_);
        if (size > maxBytes)
            throw unsupportedDicom("more than 2 GiB of frames that cannot be decoded separately");
        limitMemoryForDicom(platform::InputFile(path_), static_cast<std::uint64_t>(size));
        auto reader = std::make_unique<gdcm::PixmapReader>();
        reader->SetFileName(path_.c_str());
        if (!reader->Read())
            throw undecodableDicom();
        const gdcm::Pixmap& pixmap = reader->GetPixmap();
        if (pixmap.GetPixelFormat().GetBitsAllocated() == 1 && pixmap.GetDataElement().GetByteValue()) {
            // Bits follow one another with no padding between rows or frames, which GDCM does not expect.
            allFrames_ = DicomAttributes(reader->GetFile().GetDataSet()).bytes(DicomTag::PixelData);
        } else if (const auto* fragments = pixmap.GetDataElement().GetSequenceOfFragments();
                   isWideColourRle_ && fragments) {
            allFrames_.clear();
            for (std::size_t frame = 0; frame < fragments->GetNumberOfFragments(); ++frame) {
                const gdcm::ByteValue* coded = fragments->GetFragment(frame).GetByteValue();
                if (!coded)
                    throw undecodableDicom();
                allFrames_ += decodeDicomRle({coded->GetPointer(), coded->GetLength()}, shape_.pixels(),
                                             shape_.channels, frameBytes_ / shape_.samples());
            }
        } else {
            allFrames_.assign(pixmap.GetBufferLength(), '\0');
            if (!pixmap.GetBuffer(allFrames_.data()))
                throw undecodableDicom();
        }
        whole_ = std::move(reader);
    }

    /// The stored values of frame `index` of `bytes`, interleaved, and without the bits that are not part of them.
    Image storedValues(const gdcm::Pixmap& pixmap, std::string_view bytes, std::size_t index) const
    {
        const gdcm::PixelFormat& stated = pixmap.GetPixelFormat();
        const int allocated = stated.GetBitsAllocated() == 12 ? 16 : stated.GetBitsAllocated(); // GDCM unpacks these.
        if ((allocated != 1 && allocated != 8 && allocated != 16 && allocated != 32) ||
            (shape_.channels != 1 && shape_.channels != 3))
            throw unsupportedDicom(fmt::format("{} samples of {} bits in a pixel", shape_.channels, allocated));
        if (Shape{static_cast<int>(pixmap.GetColumns()), static_cast<int>(pixmap.GetRows()),
                  stated.GetSamplesPerPixel()} != shape_)
            throw undecodableDicom();
        const std::size_t first = index * shape_.samples();
        requireBytes(((first + shape_.samples()) * allocated + 7) / 8, bytes.size());

        const int used = std::clamp(top_.unsignedShort(DicomTag::BitsStored, allocated), 1, allocated);
        const bool isSigned = allocated > 1 && top_.unsignedShort(DicomTag::PixelRepresentation, 0) == 1;
        const bool isPlanar = shape_.channels == 3 && pixmap.GetPlanarConfiguration() == 1 && !isWideColourRle_;
        Image image(shape_,
                    RawFormat{isSigned ? RawFormat::Kind::Signed : RawFormat::Kind::Unsigned, allocated}.sampleType());
        const auto wordAt = [&](std::size_t at) {
            std::uint32_t word = 0;
            if (allocated == 1)
                return static_cast<std::uint32_t>(static_cast<unsigned char>(bytes[at / 8]) >> (at % 8));
            std::memcpy(&word, &bytes[at * allocated / 8], allocated / 8);
            return word;
        };
        withSampleType(image.type(), [&]<typename Sample>(Sample) {
            for (std::size_t i = 0; Sample & sample : image.samples<Sample>()) {
                const std::uint32_t top = wordAt(first + (isPlanar ? i % 3 * shape_.pixels() + i / 3 : i))
                                          << (32 - used);
                sample = isSigned ? static_cast<Sample>(static_cast<std::int32_t>(top) >> (32 - used))
                                  : static_cast<Sample>(top >> (32 - used));
                ++i;
            }
        });
        return image;
    }

    Image interpret(const gdcm::Pixmap& pixmap, std::string_view bytes, std::size_t index) const
    {
        using Colours = gdcm::PhotometricInterpretation;
        Image image = storedValues(pixmap, bytes, index);
        switch (pixmap.GetPhotometricInterpretation().GetType()) {
        case Colours::PALETTE_COLOR:
            return throughPalette(image, pixmap.GetLUT());
        case Colours::YBR_FULL:
        case Colours::YBR_FULL_422:
            if (image.type() != SampleType::UInt8 || shape_.channels != 3)
                throw unsupportedDicom("YCbCr of more than 8 bits");
            cv::cvtColor(asMat(withChannels(image, std::array{0, 2, 1})), asMat(image), cv::COLOR_YCrCb2RGB);
            return image;
        case Colours::MONOCHROME1:
        case Colours::MONOCHROME2:
            return top_.has(DicomTag::ModalityLut) ? throughModalityLut(image) : image;
        case Colours::RGB:
        case Colours::YBR_ICT: // JPEG 2000's decoder has undone these two.
        case Colours::YBR_RCT:
            return image;
        default:
            throw unsupportedDicom("colours that are not grey, a palette, RGB or full-range YCbCr");
        }
    }

    Image throughPalette(const Image& indices, const gdcm::LookupTable& palette) const
    {
        Image colours({shape_.width, shape_.height, 3}, indices.type());
        if (shape_.channels != 1 || palette.GetBitSample() != 8 * bytesPerSample(indices.type()) ||
            !palette.Decode(reinterpret_cast<char*>(colours.bytes().data()), colours.bytes().size(),
                            reinterpret_cast<const char*>(indices.bytes().data()), indices.bytes().size()))
            throw undecodableDicom();
        return colours;
    }

    /// The descriptor gives the number of entries, and the stored value that the first is for.
    Image throughModalityLut(const Image& stored) const
    {
        const std::vector<DicomAttributes> tables = top_.items(DicomTag::ModalityLut);
        if (tables.empty())
            return stored;
        const std::string_view entries = tables.front().bytes(DicomTag::LutData);
        const auto descriptor = tables.front().binary<std::array<std::uint16_t, 2>>(DicomTag::LutDescriptor);
        const int count = descriptor && descriptor->front() != 0 ? descriptor->front() : 1 << 16;
        const std::size_t entrySize = entries.size() / count;
        if (!descriptor || (entrySize != 1 && entrySize != 2))
            throw Error(ErrorKind::File, "its DICOM modality lookup table is damaged");
        const int firstValue =
            stored.type() == SampleType::Int16 ? static_cast<std::int16_t>(descriptor->back()) : descriptor->back();
        Image image(stored.shape(), SampleType::UInt16);
        stored.visit([&](auto values) {
            std::ranges::transform(values, image.samples<std::uint16_t>().begin(), [&](double value) {
                const auto entry = static_cast<std::size_t>(std::clamp(value - firstValue, 0.0, count - 1.0));
                return littleEndian(entries, entry * entrySize, entrySize);
            });
        });
        return image;
    }

    std::string path_, version_;
    DicomAttributes top_;
    Shape shape_;
    double frames_ = 1;
    std::size_t frameBytes_ = 0;
    bool isWideColourRle_ = false;
    std::unique_ptr<gdcm::ImageRegionReader> regions_;
    std::unique_ptr<gdcm::PixmapReader> whole_;
    std::string allFrames_;
};

} // namespace

Image decodeDicomFrame(const std::string& path, int frame)
{
    // A header with many frames takes longer to parse than a frame takes to decode.
    static std::unique_ptr<DicomDecoder> latest;
    if (!latest || !latest->isCurrentFor(path)) {
        latest.reset();
        latest = std::make_unique<DicomDecoder>(path);
    }
    return latest->decode(frame);
}

} // namespace ocellus::io
