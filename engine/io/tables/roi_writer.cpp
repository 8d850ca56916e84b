#include "engine/io/tables/roi_writer.h"

#include "engine/base/text.h"

#include <boost/endian/conversion.hpp>
#include <minizip/zip.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace ocellus::io {
namespace {

/// Field offsets in an ImageJ .roi file. All fields are big-endian.
namespace at {
constexpr std::size_t version = 4, type = 6, integerBox = 8, subpixelBox = 18, colour = 40, options = 50,
                      stackIndex = 56, extraStart = 60;
constexpr std::size_t extra = 64, hyperstackPosition = extra + 4, nameStart = extra + 16, nameLength = extra + 20,
                      group = extra + 30, name = extra + 64;
} // namespace at

/// Counts from 1, and 0 means any plane. ImageJ uses channel, slice and time only in a hyperstack, and the index only
/// in a plain stack.
struct RoiPosition {
    std::uint32_t index = 0;
    std::uint32_t channel = 0, slice = 0, time = 0;
};

struct OvalRoi {
    Circle circle;
    RoiPosition position;
    std::string name;
    bool isManual = false;
};

/// The stack that an ROI belongs to, in a set of several.
struct RoiGroup {
    int number = 0;
    std::string namePrefix;
};

RoiPosition roiPositionOf(const Frame& frame, bool setHasSeveralFrames)
{
    const auto fromOne = [](int index) { return static_cast<std::uint32_t>(index) + 1; };
    if (!frame.plane)
        return {setHasSeveralFrames || frame.origin.page > 0 ? fromOne(frame.origin.position) : 0};
    const PlanePosition& plane = *frame.plane;
    if (plane.isInHyperstack)
        return {0, fromOne(plane.channel), fromOne(plane.slice), fromOne(plane.time)};
    return {fromOne(std::max({plane.channel, plane.slice, plane.time}))};
}

/// ImageJ shows a TIFF's pixels as they are stored, whatever its orientation tag says.
Circle inStoredPixels(Circle circle, const Frame& frame)
{
    const Shape upright = frame.image.shape();
    if (frame.tiffOrientation.mirroredX)
        circle.x = static_cast<float>(upright.width - 1) - circle.x;
    if (frame.tiffOrientation.mirroredY)
        circle.y = static_cast<float>(upright.height - 1) - circle.y;
    if (frame.tiffOrientation.transposed)
        std::swap(circle.x, circle.y);
    return circle;
}

std::string encodeRoi(const OvalRoi& roi, const std::u16string& name, int group)
{
    constexpr std::int16_t version = 228;
    constexpr std::int16_t hasSubpixelBox = 128;
    constexpr std::int8_t oval = 2;
    constexpr std::uint32_t white = 0xFFFFFFFF;
    constexpr int maxGroup = 255;
    std::string bytes = "Iout";
    bytes.resize(at::name + 2 * name.size());
    const auto put = [&](std::size_t offset, auto... values) {
        using namespace boost::endian;
        auto* to = reinterpret_cast<unsigned char*>(&bytes[offset]);
        ((endian_store<decltype(values), sizeof(values), order::big>(to, values), to += sizeof(values)), ...);
    };
    const auto toInt16 = [](float value) { return static_cast<std::int16_t>(static_cast<int>(value)); };

    // In ImageJ, integer coordinates are pixel corners.
    const Circle& circle = roi.circle;
    const float left = circle.x + 0.5F - circle.radius;
    const float top = circle.y + 0.5F - circle.radius;
    const float side = 2 * circle.radius;
    put(at::version, version);
    put(at::type, oval);
    put(at::integerBox, toInt16(std::floor(top)), toInt16(std::floor(left)), toInt16(std::ceil(top + side)),
        toInt16(std::ceil(left + side)));
    put(at::subpixelBox, left, top, side, side);
    put(at::colour, roi.isManual ? white : 0);
    put(at::options, hasSubpixelBox);
    put(at::stackIndex, roi.position.index);
    put(at::hyperstackPosition, roi.position.channel, roi.position.slice, roi.position.time);
    put(at::group, static_cast<std::uint8_t>(group <= maxGroup ? group : 0));
    put(at::extraStart, std::int32_t{at::extra});
    put(at::nameStart, std::int32_t{at::name});
    put(at::nameLength, static_cast<std::int32_t>(name.size()));
    for (std::size_t i = 0; i < name.size(); ++i)
        put(at::name + 2 * i, std::uint16_t{name[i]});
    return bytes;
}

class RoiWriter : public Writer {
public:
    RoiWriter(const std::string& path, int frameCount)
        : Writer(path), hasSlices_(frameCount > 1), zip_(zipOpen64(file().stagingPath().c_str(), APPEND_STATUS_CREATE))
    {
        check(zip_ ? ZIP_OK : ZIP_ERRNO);
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        // Single images form one sequence, but a plane selected from a stack belongs to that stack.
        const int stackStart = frame.plane ? frame.index - frame.origin.page : frame.sequenceStart();
        if (std::exchange(stackStart_, stackStart) != stackStart)
            beginStack(frame.plane ? frame.source : frame.origin.sequence);

        const std::vector<Circle>& circles = result.detections.circles.value();
        for (std::size_t i = 0; i < circles.size(); ++i) {
            const CircleAttributes attributes = result.measurements.attributesOf(i);
            const std::string name = fmt::format("frame{}-circle{}{}{}", frame.index, i + 1,
                                                 attributes.track > 0 ? fmt::format("-track{}", attributes.track) : "",
                                                 attributes.isManual ? "-manual" : "");
            pending_.push_back(
                {inStoredPixels(circles[i], frame), roiPositionOf(frame, hasSlices_), name, attributes.isManual});
        }
        if (group_.number > 1)
            flush(group_);
    }

private:
    struct Close {
        void operator()(zipFile zip) const { zipClose(zip, nullptr); }
    };

    void beginStack(const std::string& path)
    {
        flush(group_);
        const std::string stem = platform::stemOf(path.substr(0, path.find_last_not_of('/') + 1));
        const int uses = ++stemUses_[stem];
        group_ = {group_.number + 1, (uses > 1 ? fmt::format("{}({})", stem, uses) : stem) + '-'};
    }

    void flush(const RoiGroup& group)
    {
        const zip_fileinfo earliestDate{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
        constexpr unsigned nameIsUtf8 = 1U << 11U;
        for (const OvalRoi& roi : std::exchange(pending_, {})) {
            const std::string name = group.namePrefix + roi.name;
            const std::string bytes = encodeRoi(roi, toUtf16(name), group.number);
            check(zipOpenNewFileInZip4_64(zip_.get(), (name + ".roi").c_str(), &earliestDate, nullptr, 0, nullptr, 0,
                                          nullptr, Z_NO_COMPRESSION, 0, 0, -MAX_WBITS, DEF_MEM_LEVEL,
                                          Z_DEFAULT_STRATEGY, nullptr, 0, 0, nameIsUtf8, 0));
            check(zipWriteInFileInZip(zip_.get(), bytes.data(), bytes.size()));
            check(zipCloseFileInZip(zip_.get()));
        }
    }

    void finish() override
    {
        flush({});
        check(zipClose(zip_.release(), nullptr));
    }

    void check(int status) const
    {
        if (status != ZIP_OK)
            throw file().failure(errnoMessage());
    }

    bool hasSlices_;
    std::unique_ptr<void, Close> zip_;
    std::optional<int> stackStart_;
    RoiGroup group_;
    std::map<std::string, int> stemUses_;
    /// The first stack's ROIs are held until it is known whether there is a second stack.
    std::vector<OvalRoi> pending_;
};

} // namespace

std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount)
{
    return std::make_unique<RoiWriter>(path, frameCount);
}

} // namespace ocellus::io
