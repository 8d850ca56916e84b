#include "engine/io/dicom/dicom_attributes.h"

#include "engine/base/text.h"
#include "engine/platform/memory_limit.h"

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

namespace ocellus::io {
namespace {

gdcm::Tag toGdcm(DicomTag tag)
{
    return {static_cast<std::uint32_t>(tag)};
}

} // namespace

DicomAttributes::DicomAttributes(const gdcm::DataSet& set) : set_(std::make_shared<gdcm::DataSet>(set)) {}

bool DicomAttributes::has(DicomTag tag) const
{
    return set_ && set_->FindDataElement(toGdcm(tag));
}

std::string_view DicomAttributes::bytes(DicomTag tag) const
{
    const gdcm::ByteValue* value = has(tag) ? set_->GetDataElement(toGdcm(tag)).GetByteValue() : nullptr;
    return value && value->GetPointer() ? std::string_view(value->GetPointer(), value->GetLength()) : "";
}

std::string_view DicomAttributes::text(DicomTag tag) const
{
    const std::string_view stored = bytes(tag);
    return trimmed(stored.substr(0, stored.find('\0')));
}

std::vector<double> DicomAttributes::numbers(DicomTag tag) const
{
    std::vector<double> values;
    for (const std::string_view part : split(text(tag), '\\')) {
        if (const std::optional<double> value = parseNumber(part))
            values.push_back(*value);
        else if (!trimmed(part).empty())
            throw Error(ErrorKind::File, "its DICOM attribute ({:04X},{:04X}) is not a number", toGdcm(tag).GetGroup(),
                        toGdcm(tag).GetElement());
    }
    return values;
}

double DicomAttributes::number(DicomTag tag, double defaultValue) const
{
    const std::vector<double> values = numbers(tag);
    return values.empty() ? defaultValue : values.front();
}

std::vector<DicomAttributes> DicomAttributes::items(DicomTag tag) const
{
    std::vector<DicomAttributes> all;
    if (!has(tag))
        return all;
    const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = set_->GetDataElement(toGdcm(tag)).GetValueAsSQ();
    for (std::size_t number = 1; sequence && number <= sequence->GetNumberOfItems(); ++number)
        all.emplace_back(sequence->GetItem(number).GetNestedDataSet());
    return all;
}

Error unsupportedDicom(std::string_view feature)
{
    return {
        ErrorKind::File,
        "it is a DICOM file with {}, which Ocellus does not read. Convert it to TIFF, for example with Bio-Formats' "
        "bfconvert or pydicom",
        feature};
}

void limitMemoryForDicom(const platform::InputFile& file, std::uint64_t pixelBytes)
{
    // GDCM keeps several copies of the pixels, and its JPEG 2000 decoder has a thread for each core.
    platform::limitMemoryGrowth((std::uint64_t{1} << 30) + 8 * file.size() + 16 * pixelBytes);
}

} // namespace ocellus::io
