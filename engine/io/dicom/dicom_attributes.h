#pragma once

#include "engine/platform/files.h"

#include <memory>
#include <optional>
#include <vector>

namespace gdcm {
class DataSet;
} // namespace gdcm

namespace ocellus::io {

/// The attributes that Ocellus reads, by their group and element in DICOM PS3.6.
enum class DicomTag : std::uint32_t {
    ImageType = 0x0008'0008,
    AcquisitionTime = 0x0008'0032,
    EchoNumbers = 0x0018'0086,
    SpacingBetweenSlices = 0x0018'0088,
    TriggerTime = 0x0018'1060,
    FrameTime = 0x0018'1063,
    FrameTimeVector = 0x0018'1065,
    ImagerPixelSpacing = 0x0018'1164,
    NominalScannedPixelSpacing = 0x0018'2010,
    UltrasoundRegions = 0x0018'6011,
    PhysicalUnitsX = 0x0018'6024,
    PhysicalUnitsY = 0x0018'6026,
    PhysicalDeltaX = 0x0018'602C,
    PhysicalDeltaY = 0x0018'602E,
    FrameAcquisitionDateTime = 0x0018'9074,
    CardiacSynchronization = 0x0018'9118,
    SeriesInstanceUid = 0x0020'000E,
    SeriesNumber = 0x0020'0011,
    AcquisitionNumber = 0x0020'0012,
    InstanceNumber = 0x0020'0013,
    ImagePosition = 0x0020'0032,
    ImageOrientation = 0x0020'0037,
    TemporalPositionIdentifier = 0x0020'0100,
    FrameContent = 0x0020'9111,
    PlanePosition = 0x0020'9113,
    PlaneOrientation = 0x0020'9116,
    TemporalPositionIndex = 0x0020'9128,
    NominalCardiacTriggerDelay = 0x0020'9153,
    SamplesPerPixel = 0x0028'0002,
    PhotometricInterpretation = 0x0028'0004,
    NumberOfFrames = 0x0028'0008,
    Rows = 0x0028'0010,
    Columns = 0x0028'0011,
    PixelSpacing = 0x0028'0030,
    BitsAllocated = 0x0028'0100,
    BitsStored = 0x0028'0101,
    PixelRepresentation = 0x0028'0103,
    RescaleIntercept = 0x0028'1052,
    RescaleSlope = 0x0028'1053,
    ModalityLut = 0x0028'3000,
    LutDescriptor = 0x0028'3002,
    LutData = 0x0028'3006,
    PixelMeasures = 0x0028'9110,
    PixelValueTransformation = 0x0028'9145,
    TotalPixelMatrixColumns = 0x0048'0006,
    SliceVector = 0x0054'0080,
    GridFrameOffsetVector = 0x3004'000C,
    DoseGridScaling = 0x3004'000E,
    SharedFunctionalGroups = 0x5200'9229,
    PerFrameFunctionalGroups = 0x5200'9230,
    FloatPixelData = 0x7FE0'0008,
    DoublePixelData = 0x7FE0'0009,
    PixelData = 0x7FE0'0010,
};

/// Typed access to a GDCM data set. An absent attribute reads as empty.
class DicomAttributes {
public:
    DicomAttributes() = default;
    explicit DicomAttributes(const gdcm::DataSet& set);

    bool has(DicomTag tag) const;

    /// Binary values are in this machine's byte order.
    std::string_view bytes(DicomTag tag) const;

    /// Without its padding.
    std::string_view text(DicomTag tag) const;

    /// The values of a decimal or an integer string. Throws if one is not a number.
    std::vector<double> numbers(DicomTag tag) const;
    double number(DicomTag tag, double defaultValue) const;

    /// The first value of a binary attribute of that type.
    template <typename Value>
    std::optional<Value> binary(DicomTag tag) const
    {
        const std::string_view stored = bytes(tag);
        Value value{};
        return stored.copy(reinterpret_cast<char*>(&value), sizeof value) == sizeof value ? std::optional(value)
                                                                                          : std::nullopt;
    }

    int unsignedShort(DicomTag tag, int defaultValue) const
    {
        return binary<std::uint16_t>(tag).value_or(defaultValue);
    }

    /// The items of a sequence.
    std::vector<DicomAttributes> items(DicomTag tag) const;

private:
    std::shared_ptr<const gdcm::DataSet> set_;
};

/// "it is a DICOM file with FEATURE...", and what to do.
Error unsupportedDicom(std::string_view feature);

/// Limits the worker's memory to what a sound file of that size needs, besides `pixelBytes`.
void limitMemoryForDicom(const platform::InputFile& file, std::uint64_t pixelBytes);

} // namespace ocellus::io
