#include "engine/io/tables/roi_writer.h"

#include "engine/analysis/slice_objects.h"
#include "engine/base/paths.h"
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
constexpr std::size_t version = 4, type = 6, integerBox = 8, vertexCount = 16, subpixelBox = 18, colour = 40,
                      options = 50, stackIndex = 56, extraStart = 60, vertices = 64;
// From the start of the second header, which follows the vertices
constexpr std::size_t hyperstackPosition = 4, nameStart = 16, nameLength = 20, group = 30, name = 64;
} // namespace at

/// Counts from 1, and 0 means any plane. ImageJ uses channel, slice and time only in a hyperstack, and the index only
/// in a plain stack.
struct RoiPosition {
    std::uint32_t index = 0;
    std::uint32_t channel = 0, slice = 0, time = 0;
};

struct Roi {
    bool isOval = false;
    std::vector<Point> points; ///< A polygon's vertices, or two opposite corners of an oval's bounding box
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
        return {0, plane.channel ? fromOne(*plane.channel) : 0, fromOne(plane.slice), fromOne(plane.time)};

    return {fromOne(std::max({plane.channel.value_or(0), plane.slice, plane.time}))};
}

/// ImageJ shows a TIFF's pixels as they are stored, whatever its orientation tag says. Its integer coordinates are the
/// corners of pixels.
Point inImageJPixels(Point point, const Frame& frame)
{
    const Shape upright = frame.image.shape();
    point = {point.x + 0.5F, point.y + 0.5F};
    if (frame.tiffOrientation.mirroredX)
        point.x = static_cast<float>(upright.width) - point.x;
    if (frame.tiffOrientation.mirroredY)
        point.y = static_cast<float>(upright.height) - point.y;
    return frame.tiffOrientation.transposed ? Point{point.y, point.x} : point;
}

/// One polygon for a mask in that slice. It reaches each further part and each hole along a line that it then retraces,
/// which encloses no pixel.
std::vector<Point> polygonOf(const Mask& mask, int slice)
{
    const std::vector<std::vector<Point>> outlines = mask.outlines(slice);
    if (outlines.size() == 1)
        return outlines.front();
    std::vector<Point> polygon;
    for (const std::vector<Point>& outline : outlines) {
        polygon.insert(polygon.end(), outline.begin(), outline.end());
        polygon.insert(polygon.end(), {outline.front(), outlines.front().front()});
    }
    return polygon;
}

/// One for each row. That of a row that is not in the slice has no points.
std::vector<Roi> roisOf(const Table& table, double pixelAspect, int slice)
{
    std::vector<Roi> rois;
    for (const Mask& mask : table.masks())
        rois.push_back({false, polygonOf(mask, table.schema().isVolumetric() ? slice : 0)});
    if (table.schema().shape == ShapeKind::Particle)
        return rois;
    if (!table.schema().isRound()) {
        for (const Polygon& polygon : table.shapesAs<Polygon>())
            rois.push_back({false, polygon.vertices});
        return rois;
    }
    // ImageJ's ovals cannot be turned. A polygon of this many vertices has 99.97% of the area.
    constexpr int vertices = 144;
    for (const Ellipse& outline : table.ellipses(pixelAspect)) {
        const auto [x, y, a, b, angle, score] = outline;
        const Point half = angle == 0 ? Point{a, b} : Point{b, a};
        if (std::round(table.number(Role::Z, rois.size()).value_or(slice)) != slice)
            rois.emplace_back();
        else if (table.schema().shape == ShapeKind::Circle)
            rois.push_back({true, {{x - half.x, y - half.y}, {x + half.x, y + half.y}}});
        else
            rois.push_back({false, Polygon::inscribedIn(outline, vertices).vertices});
    }
    return rois;
}

std::string encodeRoi(const Roi& roi, const std::u16string& name, int group)
{
    constexpr std::int16_t version = 228;
    constexpr std::int16_t hasSubpixels = 128;
    constexpr std::int8_t polygon = 0;
    constexpr std::int8_t oval = 2;
    constexpr std::uint32_t white = 0xFFFFFFFF;
    constexpr int maxGroup = 255;
    // Each vertex is stored twice: as two 16-bit offsets from the box, and as two floats.
    const std::size_t count = roi.isOval ? 0 : roi.points.size();
    const std::size_t extra = at::vertices + 12 * count;
    std::string bytes = "Iout";
    bytes.resize(extra + at::name + 2 * name.size());
    const auto put = [&](std::size_t offset, auto... values) {
        using namespace boost::endian;
        auto* to = reinterpret_cast<unsigned char*>(&bytes[offset]);
        ((endian_store<decltype(values), sizeof(values), order::big>(to, values), to += sizeof(values)), ...);
    };
    const auto toInt16 = [](float value) { return static_cast<std::int16_t>(static_cast<int>(value)); };

    const float left = std::ranges::min(roi.points, {}, &Point::x).x;
    const float top = std::ranges::min(roi.points, {}, &Point::y).y;
    const float right = std::ranges::max(roi.points, {}, &Point::x).x;
    const float bottom = std::ranges::max(roi.points, {}, &Point::y).y;
    put(at::version, version);
    put(at::type, roi.isOval ? oval : polygon);
    put(at::integerBox, toInt16(std::floor(top)), toInt16(std::floor(left)), toInt16(std::ceil(bottom)),
        toInt16(std::ceil(right)));
    put(at::vertexCount, static_cast<std::uint16_t>(count));
    if (roi.isOval)
        put(at::subpixelBox, left, top, right - left, bottom - top);
    for (std::size_t i = 0; i < count; ++i) {
        const auto [x, y] = roi.points[i];
        put(at::vertices + 2 * i, toInt16(x - std::floor(left)));
        put(at::vertices + 2 * (count + i), toInt16(y - std::floor(top)));
        put(at::vertices + 4 * (count + i), x);
        put(at::vertices + 4 * (2 * count + i), y);
    }
    put(at::colour, roi.isManual ? white : 0);
    put(at::options, hasSubpixels);
    put(at::stackIndex, roi.position.index);
    put(extra + at::hyperstackPosition, roi.position.channel, roi.position.slice, roi.position.time);
    put(extra + at::group, static_cast<std::uint8_t>(group <= maxGroup ? group : 0));
    put(at::extraStart, static_cast<std::int32_t>(extra));
    put(extra + at::nameStart, static_cast<std::int32_t>(extra + at::name));
    put(extra + at::nameLength, static_cast<std::int32_t>(name.size()));
    for (std::size_t i = 0; i < name.size(); ++i)
        put(extra + at::name + 2 * i, std::uint16_t{name[i]});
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
        const std::pair stack(stackStart, frame.plane ? frame.source : frame.origin.sequence);
        if (std::exchange(stack_, stack) != stack)
            beginStack(stack.second);

        const Table table = *slices_.withVolumeRows(result).detections.sized();
        std::vector<Roi> rois = roisOf(table, result.frame.pixelAspect(), result.slice.value_or(0));
        for (std::size_t row = 0; row < rois.size(); ++row) {
            if (rois[row].points.empty())
                continue;
            if (rois[row].points.size() > UINT16_MAX)
                throw file().failure(
                    fmt::format("an outline in frame {} has more than {} vertices. Export labels instead.", frame.index,
                                UINT16_MAX));
            Roi& roi = pending_.emplace_back(std::move(rois[row]));
            for (Point& point : roi.points)
                point = inImageJPixels(point, frame);
            const std::optional<double> track = table.number(Role::Track, row);
            roi.position = roiPositionOf(frame, hasSlices_);
            roi.isManual = table.number(Role::Manual, row) == 1;
            roi.name = fmt::format("frame{}-{}{}{}{}", frame.index, table.schema().singular,
                                   table.number(Role::Id, row).value_or(static_cast<double>(row + 1)),
                                   track ? fmt::format("-track{}", *track) : "", roi.isManual ? "-manual" : "");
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
        const std::string stem = shortNameOf(withoutTrailingSlash(path));
        const int uses = ++stemUses_[stem];
        group_ = {group_.number + 1, (uses > 1 ? fmt::format("{}({})", stem, uses) : stem) + '-'};
    }

    void flush(const RoiGroup& group)
    {
        const zip_fileinfo earliestDate{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
        constexpr unsigned nameIsUtf8 = 1U << 11U;
        for (const Roi& roi : std::exchange(pending_, {})) {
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
    analysis::SliceObjects slices_;
    std::unique_ptr<void, Close> zip_;
    std::optional<std::pair<int, std::string>> stack_; ///< Its first frame and its name
    RoiGroup group_;
    std::map<std::string, int> stemUses_;
    /// The first stack's ROIs are held until it is known whether there is a second stack.
    std::vector<Roi> pending_;
};

} // namespace

std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount)
{
    return std::make_unique<RoiWriter>(path, frameCount);
}

} // namespace ocellus::io
