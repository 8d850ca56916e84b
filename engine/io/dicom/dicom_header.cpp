#include "engine/base/text.h"
#include "engine/io/byte_reader.h"
#include "engine/io/dicom/dicom_attributes.h"
#include "engine/io/dicom/dicom_file.h"
#include "engine/io/stated_values.h"

#include <gdcmMediaStorage.h>
#include <gdcmReader.h>
#include <opencv2/core/matx.hpp>

#include <algorithm>
#include <numeric>

namespace ocellus::io {
namespace {

/// Looks in a frame's own functional groups, then in the shared ones, and then in the file's top level.
struct FrameAttributes {
    DicomAttributes own, shared, top;

    DicomAttributes group(DicomTag sequence) const
    {
        for (const DicomAttributes* groups : {&own, &shared}) {
            if (const std::vector<DicomAttributes> items = groups->items(sequence); !items.empty())
                return items.front();
        }
        return top;
    }
};

/// From "HHMMSS.FFFFFF". NaN if it has another form.
double secondsOfDay(std::string_view time)
{
    if (time.size() < 6)
        return NAN;
    const auto part = [&](std::size_t at, std::size_t size) {
        return parseNumber(time.substr(at, size)).value_or(NAN);
    };
    return 3600 * part(0, 2) + 60 * part(2, 2) + part(4, time.find_first_of("+-", 4) - 4);
}

/// The scale of an ultrasound image, if all its regions that are measured in centimetres agree.
std::optional<std::array<double, 2>> ultrasoundSpacing(const DicomAttributes& top)
{
    using enum DicomTag;
    constexpr int centimetres = 3;
    std::optional<std::array<double, 2>> common;
    for (const DicomAttributes& region : top.items(UltrasoundRegions)) {
        if (region.unsignedShort(PhysicalUnitsX, 0) != centimetres ||
            region.unsignedShort(PhysicalUnitsY, 0) != centimetres)
            continue;
        const std::array spacing{10 * std::abs(region.binary<double>(PhysicalDeltaX).value_or(0)),
                                 10 * std::abs(region.binary<double>(PhysicalDeltaY).value_or(0))};
        if (!ifPositive(spacing[0] * spacing[1]) || common.value_or(spacing) != spacing)
            return std::nullopt;
        common = spacing;
    }
    return common;
}

std::optional<std::array<double, 2>> dicomSpacingOf(const FrameAttributes& frame)
{
    using enum DicomTag;
    // The distance between rows comes first.
    for (const std::vector<double>& stated :
         {frame.group(PixelMeasures).numbers(PixelSpacing), frame.top.numbers(ImagerPixelSpacing),
          frame.top.numbers(NominalScannedPixelSpacing)}) {
        if (!stated.empty() && stated.front() > 0 && stated.back() > 0)
            return std::array{stated.back(), stated.front()};
    }
    return ultrasoundSpacing(frame.top);
}

DicomFrame describeDicomFrame(const FrameAttributes& attributes)
{
    using enum DicomTag;
    DicomFrame frame{.spacing = dicomSpacingOf(attributes)};
    cv::Vec3d normal(0, 0, 1);
    if (const std::vector<double> axes = attributes.group(PlaneOrientation).numbers(ImageOrientation);
        axes.size() == frame.orientation.size()) {
        std::ranges::copy(axes, frame.orientation.begin());
        const cv::Vec3d across = cv::Vec3d(axes.data()).cross(cv::Vec3d(&axes[3]));
        normal = ifPositive(across.dot(across)) ? across / std::sqrt(across.dot(across)) : normal;
    }
    if (const std::vector<double> corner = attributes.group(DicomTag::PlanePosition).numbers(ImagePosition);
        corner.size() == 3 && std::isfinite(normal.dot(cv::Vec3d(corner.data()))))
        frame.position = normal.dot(cv::Vec3d(corner.data()));

    const DicomAttributes values = attributes.group(PixelValueTransformation);
    if (!attributes.top.has(ModalityLut)) {
        const double slope = values.number(RescaleSlope, attributes.top.number(DoseGridScaling, 1));
        frame.slope = slope != 0 ? slope : 1;
        frame.intercept = values.number(RescaleIntercept, 0);
    }

    const DicomAttributes content = attributes.group(FrameContent);
    const std::optional<std::uint32_t> index = content.binary<std::uint32_t>(TemporalPositionIndex);
    frame.temporalIndex = index ? *index : attributes.top.number(TemporalPositionIdentifier, 0);
    frame.cycleSeconds = attributes.group(CardiacSynchronization)
                             .binary<double>(NominalCardiacTriggerDelay)
                             .value_or(attributes.top.number(TriggerTime, NAN)) /
                         1000;
    constexpr std::size_t dateLength = 8;
    const std::string_view moment = content.text(FrameAcquisitionDateTime);
    frame.clockSeconds =
        secondsOfDay(moment.size() > dateLength ? moment.substr(dateLength) : attributes.top.text(AcquisitionTime));
    return frame;
}

/// Files without functional groups give their frames' positions or times as lists or steps.
void spreadDicomFrames(const DicomAttributes& top, std::vector<DicomFrame>& frames)
{
    using enum DicomTag;
    const std::vector<double> offsets = top.numbers(GridFrameOffsetVector);
    std::vector<double> times = top.numbers(FrameTimeVector);
    std::partial_sum(times.begin(), times.end(), times.begin());
    const double period = top.number(FrameTime, NAN);
    const double spacing = top.has(SliceVector) || (times.empty() && std::isnan(period))
                               ? std::abs(top.number(SpacingBetweenSlices, 0))
                               : 0;
    const std::string_view sliceNumbers = top.bytes(SliceVector);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const std::size_t slice = sliceNumbers.size() == 2 * frames.size() ? littleEndian(sliceNumbers, 2 * i, 2) : i;
        if (offsets.size() >= frames.size())
            frames[i].position = frames[i].position.value_or(0) + offsets[i];
        else if (spacing > 0)
            frames[i].position = frames[i].position.value_or(0) + spacing * static_cast<double>(slice);
        frames[i].cycleSeconds = (times.size() == frames.size() ? times[i] : period * static_cast<double>(i)) / 1000;
    }
}

/// GDCM would fill in what is missing with zeros. The pixel data starts at `start`.
void requireWholePixelData(const platform::InputFile& file, std::uint64_t start, const gdcm::TransferSyntax& syntax,
                           double uncompressedBits)
{
    if (syntax.IsEncoded())
        return; // Deflated, so positions in the file mean nothing
    requireBytes(start, file.size());
    constexpr std::uint32_t itemTag = 0xE000FFFE;
    const auto itemAt = [&](std::uint64_t at) { return readRange(file, {at, 8}); };
    if (!syntax.IsEncapsulated()) {
        if (uncompressedBits > 8.0 * static_cast<double>(file.size() - start))
            throw Error(ErrorKind::File, "the file is cut short");
        return;
    }
    // GDCM reads a file to its end if its encoding is not the one that it states.
    if (constexpr std::uint32_t delimiterTag = 0xE0DDFFFE;
        start == file.size() && littleEndian(itemAt(start - 8), 0, 4) == delimiterTag)
        return;
    for (std::string item = itemAt(start); littleEndian(item, 0, 4) == itemTag; item = itemAt(start))
        start += item.size() + littleEndian(item, 4, 4);
}

void requireSupportedDicom(const gdcm::File& file, const DicomAttributes& top, int frames)
{
    using enum DicomTag;
    if (top.has(FloatPixelData) || top.has(DoublePixelData))
        throw unsupportedDicom("floating-point pixels");
    if (top.has(TotalPixelMatrixColumns) && frames > 1)
        throw unsupportedDicom("a tiled whole-slide image");
    // Programs disagree on which half of such a pixel comes first.
    if (file.GetHeader().GetDataSetTransferSyntax() == gdcm::TransferSyntax::ExplicitVRBigEndian &&
        top.unsignedShort(BitsAllocated, 0) > 16)
        throw unsupportedDicom("32-bit pixels in big-endian order");
    const char* syntax = gdcm::TransferSyntax::GetTSString(file.GetHeader().GetDataSetTransferSyntax());
    if (syntax && std::string_view(syntax).starts_with("1.2.840.10008.1.2.4.10"))
        throw unsupportedDicom("MPEG video");
}

/// Throws for an image that ends before its size is stated.
bool isDicomImage(const gdcm::File& file, const DicomAttributes& top)
{
    gdcm::MediaStorage kind;
    kind.SetFromFile(file);
    if (kind == gdcm::MediaStorage::MRSpectroscopyStorage)
        return false;
    const auto& elements = file.GetDataSet().GetDES();
    const bool endsEarly =
        elements.empty() || elements.rbegin()->GetTag() < gdcm::Tag(static_cast<std::uint32_t>(DicomTag::Rows));
    if (endsEarly && gdcm::MediaStorage::IsImage(kind))
        throw Error(ErrorKind::File, "this DICOM image is cut short, or has no pixels");
    return top.has(DicomTag::Rows);
}

/// GDCM refuses a transfer syntax that it does not know without naming it.
Error whyDicomIsUnreadable(const platform::InputFile& file)
{
    constexpr auto newSyntaxes = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"1.2.840.10008.1.2.4.20", "High-Throughput JPEG 2000 compression"},
         {"1.2.840.10008.1.2.4.11", "JPEG XL compression"},
         {"1.2.840.10008.1.2.4.10", "MPEG video"}});
    const std::string head = file.head(1024);
    for (const auto& [prefix, name] : newSyntaxes) {
        if (head.find(prefix) != std::string::npos)
            return unsupportedDicom(name);
    }
    return {ErrorKind::File, "its DICOM header is damaged or cut short"};
}

} // namespace

DicomHeader readDicomHeader(const std::string& path)
{
    using enum DicomTag;
    const platform::InputFile file(path);
    limitMemoryForDicom(file, 0);
    gdcm::Reader reader;
    reader.SetFileName(path.c_str());
    const gdcm::Tag pixelData(static_cast<std::uint32_t>(PixelData));
    if (!reader.ReadUpToTag(pixelData, {pixelData}))
        throw whyDicomIsUnreadable(file);
    const DicomAttributes top(reader.GetFile().GetDataSet());
    if (!isDicomImage(reader.GetFile(), top))
        return {};

    constexpr int maxFrames = 1 << 18;
    const double statedFrames = top.number(NumberOfFrames, 1);
    if (statedFrames > maxFrames)
        throw Error(ErrorKind::File, "it claims more than {} frames, which is the limit", maxFrames);
    const auto count = static_cast<int>(std::max(statedFrames, 1.0));
    requireSupportedDicom(reader.GetFile(), top, count);
    const Shape shape =
        checkedShape(top.unsignedShort(Columns, 0), top.unsignedShort(Rows, 0), top.unsignedShort(SamplesPerPixel, 1));
    const int bits = top.unsignedShort(BitsAllocated, 0);
    const std::size_t samples =
        top.text(PhotometricInterpretation).ends_with("422") ? 2 * shape.pixels() : shape.samples();
    requireWholePixelData(file, reader.GetStreamCurrentPosition(),
                          reader.GetFile().GetHeader().GetDataSetTransferSyntax(), 1.0 * bits * samples * count);

    const auto order = [&](DicomTag tag) { return parseNumber(top.text(tag)).value_or(0); };
    DicomHeader header{digestOf(fmt::format("{} {} {} {} {} {} {} {}", top.text(SeriesInstanceUid), top.text(ImageType),
                                            top.text(EchoNumbers), shape.width, shape.height, shape.channels, bits,
                                            top.text(PhotometricInterpretation) == "PALETTE COLOR")),
                       order(SeriesNumber), order(AcquisitionNumber), order(InstanceNumber)};
    const std::vector<DicomAttributes> shared = top.items(SharedFunctionalGroups);
    FrameAttributes attributes{{}, shared.empty() ? DicomAttributes() : shared.front(), top};
    header.frames.assign(count, describeDicomFrame(attributes));
    const std::vector<DicomAttributes> perFrame = top.items(PerFrameFunctionalGroups);
    for (std::size_t frame = 0; frame < std::min(perFrame.size(), header.frames.size()); ++frame) {
        attributes.own = perFrame[frame];
        header.frames[frame] = describeDicomFrame(attributes);
    }
    if (perFrame.empty() && count > 1)
        spreadDicomFrames(top, header.frames);
    return header;
}

} // namespace ocellus::io
