#include "engine/io/roi_writer.h"

#include <QtEndian>
#include <minizip/zip.h>

#include <cmath>

namespace ocellus {
namespace {

/// Where ImageJ keeps things in a .roi file. All are big-endian.
namespace at {
constexpr std::size_t version = 4, type = 6, wholeBox = 8, exactBox = 18, colour = 40, options = 50, slice = 56,
                      extraStart = 60;
constexpr std::size_t extra = 64, nameStart = extra + 16, nameLength = extra + 20, name = extra + 64;
} // namespace at

std::string ovalOf(const Circle& circle, const std::string& name, int slice, bool isManual)
{
    constexpr std::int16_t version = 228;
    constexpr std::int16_t hasExactBox = 128;
    constexpr std::int8_t oval = 2;
    constexpr std::uint32_t white = 0xFFFFFFFF;
    std::string bytes = "Iout";
    bytes.resize(at::name + 2 * name.size());
    const auto put = [&](std::size_t place, auto... values) {
        ((qToBigEndian(values, &bytes[place]), place += sizeof(values)), ...);
    };
    const auto whole = [](float place) { return static_cast<std::int16_t>(static_cast<int>(place)); };

    // To ImageJ, whole numbers are the corners of pixels.
    const float left = circle.x + 0.5F - circle.radius;
    const float top = circle.y + 0.5F - circle.radius;
    const float side = 2 * circle.radius;
    put(at::version, version);
    put(at::type, oval);
    put(at::wholeBox, whole(std::floor(top)), whole(std::floor(left)), whole(std::ceil(top + side)),
        whole(std::ceil(left + side)));
    put(at::exactBox, left, top, side, side);
    put(at::colour, isManual ? white : 0);
    put(at::options, hasExactBox);
    put(at::slice, std::int32_t{slice});
    put(at::extraStart, std::int32_t{at::extra});
    put(at::nameStart, std::int32_t{at::name});
    put(at::nameLength, static_cast<std::int32_t>(name.size()));
    for (std::size_t i = 0; i < name.size(); ++i)
        put(at::name + 2 * i, std::int16_t{name[i]});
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
        const int slice = hasSlices_ || frame.origin.page > 0 ? frame.origin.place + 1 : 0;
        const std::vector<Circle>& circles = result.findings.circles.value();
        for (std::size_t i = 0; i < circles.size(); ++i) {
            const CircleFacts facts = result.measures.factsOf(i);
            const std::string name = fmt::format("frame{}-circle{}{}{}", frame.index, i + 1,
                                                 facts.track > 0 ? fmt::format("-track{}", facts.track) : "",
                                                 facts.isManual ? "-manual" : "");
            add(name + ".roi", ovalOf(circles[i], name, slice, facts.isManual));
        }
    }

private:
    struct Close {
        void operator()(zipFile zip) const { zipClose(zip, nullptr); }
    };

    void add(const std::string& name, const std::string& bytes)
    {
        const zip_fileinfo earliestDate{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
        check(zipOpenNewFileInZip64(zip_.get(), name.c_str(), &earliestDate, nullptr, 0, nullptr, 0, nullptr,
                                    Z_NO_COMPRESSION, 0, 0));
        check(zipWriteInFileInZip(zip_.get(), bytes.data(), bytes.size()));
        check(zipCloseFileInZip(zip_.get()));
    }

    void finish() override { check(zipClose(zip_.release(), nullptr)); }

    void check(int status) const
    {
        if (status != ZIP_OK)
            throw file().failure(systemMessage());
    }

    bool hasSlices_;
    std::unique_ptr<void, Close> zip_;
};

} // namespace

std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount)
{
    return std::make_unique<RoiWriter>(path, frameCount);
}

} // namespace ocellus
