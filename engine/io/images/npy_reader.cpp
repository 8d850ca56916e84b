#include "engine/io/images/npy_reader.h"

#include "engine/base/text.h"
#include "engine/io/images/array_layout.h"
#include "engine/io/raw_samples.h"

#include <algorithm>
#include <charconv>

namespace ocellus::io {
namespace {

struct NpyHeader {
    RawFormat format;
    std::vector<ArrayAxis> axes;
    std::uint64_t dataStart = 0;

    std::uint64_t sampleBytes() const { return static_cast<std::uint64_t>(format.bits) / 8; }
};

Error damagedHeader()
{
    return {ErrorKind::File, "its .npy header is damaged"};
}

/// What follows `key` in the header's Python dictionary.
std::string_view after(std::string_view header, std::string_view key)
{
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos)
        throw damagedHeader();
    return trimmed(header.substr(colon + 1));
}

std::uint64_t leadingNumber(std::string_view text)
{
    std::uint64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{})
        throw damagedHeader();
    return number;
}

/// As in "'<f4'".
RawFormat parseFormat(std::string_view text)
{
    const std::size_t kind = text.size() > 3 ? std::string_view("uifb").find(text[2]) : std::string_view::npos;
    if (kind != std::string_view::npos) {
        constexpr std::array kinds{RawFormat::Kind::Unsigned, RawFormat::Kind::Signed, RawFormat::Kind::Float,
                                   RawFormat::Kind::Unsigned};
        const std::uint64_t bytes = leadingNumber(text.substr(3));
        const RawFormat format{kinds.at(kind), 8 * static_cast<int>(std::min<std::uint64_t>(bytes, 99)),
                               text[1] == '>' ? std::endian::big : std::endian::little};
        if (std::has_single_bit(bytes) && format.isSupported())
            return format;
    }
    throw Error(ErrorKind::File, "it holds {:.20}, and only integers and floats of up to 64 bits can be read",
                text.substr(0, text.find(',')));
}

NpyHeader readHeader(const platform::InputFile& file)
{
    constexpr std::size_t longestHeader = 1 << 16;
    const std::string head = file.head(longestHeader);
    const RawFormat lengthFormat{.bits = head.size() > 6 && head[6] == 1 ? 16 : 32, .order = std::endian::little};
    const std::size_t textStart = 8 + lengthFormat.bits / 8;
    if (head.size() < textStart)
        throw Error(ErrorKind::File, "the file is cut short");
    const auto length = static_cast<std::size_t>(lengthFormat.valueAt(std::as_bytes(std::span(head)).data() + 8, 0));
    if (textStart + length > file.size())
        throw Error(ErrorKind::File, "the file is cut short");
    const std::string_view text = std::string_view(head).substr(textStart, length);

    NpyHeader header{.format = parseFormat(after(text, "descr")), .dataStart = textStart + length};
    const std::string_view shape = after(text, "shape");
    if (!shape.starts_with('('))
        throw damagedHeader();
    for (const std::string_view part : split(shape.substr(1, shape.find(')') - 1), ',')) {
        if (!trimmed(part).empty())
            header.axes.push_back({leadingNumber(trimmed(part))});
    }

    const bool firstAxisFastest = after(text, "fortran_order").starts_with("True");
    std::uint64_t stride = 1;
    for (std::size_t i = 0; i < header.axes.size(); ++i) {
        ArrayAxis& axis = header.axes[firstAxisFastest ? i : header.axes.size() - 1 - i];
        axis.stride = static_cast<std::int64_t>(stride);
        stride *= axis.length;
    }
    return header;
}

void checkComplete(const platform::InputFile& file, const NpyHeader& header)
{
    auto bytes = static_cast<double>(header.sampleBytes());
    for (const ArrayAxis& axis : header.axes)
        bytes *= static_cast<double>(axis.length);
    if (bytes > static_cast<double>(file.size() - header.dataStart))
        throw Error(ErrorKind::File, "the file is cut short");
}

class NpyFrames : public FrameSource {
public:
    NpyFrames(std::string path, NpyHeader header, const ArrayLayout& layout)
        : path_(std::move(path)), header_(std::move(header)), layout_(layout)
    {
    }

    int frameCount() const override { return layout_.pageCount; }

    Frame read(int index, const Allocator& allocate) override
    {
        const platform::InputFile file(path_);
        const std::uint64_t start = header_.dataStart + layout_.offsetOf(index) * header_.sampleBytes();
        Image image(layout_.shape, header_.format.sampleType(), allocate);
        if (header_.format.isNative() && layout_.hasContiguousPages())
            file.read(start, image.bytes());
        else
            withSampleType(image.type(),
                           [&]<typename Sample>(Sample) { gather(file, start, image.samples<Sample>()); });
        return {.image = image};
    }

private:
    /// Reads one row or one column at a time, whichever is more contiguous in the file.
    template <typename Sample>
    void gather(const platform::InputFile& file, std::uint64_t start, std::span<Sample> samples) const
    {
        const bool byRows = layout_.columns.stride <= layout_.rows.stride;
        const ArrayAxis& lines = byRows ? layout_.rows : layout_.columns;
        const ArrayAxis& along = byRows ? layout_.columns : layout_.rows;
        std::vector<std::byte> bytes(((along.length - 1) * along.stride + 1) * header_.sampleBytes());
        for (std::uint64_t line = 0; line < lines.length; ++line) {
            for (int channel = 0; channel < layout_.shape.channels; ++channel) {
                file.read(start + (line * lines.stride + channel * layout_.channels.stride) * header_.sampleBytes(),
                          bytes);
                for (std::uint64_t i = 0; i < along.length; ++i) {
                    const std::uint64_t pixel =
                        byRows ? line * layout_.columns.length + i : i * layout_.columns.length + line;
                    samples[pixel * layout_.shape.channels + channel] =
                        static_cast<Sample>(header_.format.valueAt(bytes.data(), i * along.stride));
                }
            }
        }
    }

    std::string path_;
    NpyHeader header_;
    ArrayLayout layout_;
};

} // namespace

OpenedFile openNpy(const std::string& path, const PlaneSelection& choice)
{
    const platform::InputFile file(path);
    const NpyHeader header = readHeader(file);
    const ArrayLayout layout(header.axes, choice);
    checkComplete(file, header);
    return layout.asFile(std::make_shared<NpyFrames>(path, header, layout));
}

std::uint64_t countNpyNumbers(const platform::InputFile& file)
{
    const NpyHeader header = readHeader(file);
    checkComplete(file, header);
    std::uint64_t count = 1;
    for (const ArrayAxis& axis : header.axes)
        count *= axis.length;
    return count;
}

void readNpyNumbers(const platform::InputFile& file, const std::function<void(std::uint64_t, double)>& take)
{
    constexpr std::uint64_t chunk = 1 << 16;
    const NpyHeader header = readHeader(file);
    const std::uint64_t count = countNpyNumbers(file);
    std::vector<std::byte> bytes;
    for (std::uint64_t i = 0; i < count; ++i) {
        if (i % chunk == 0) {
            bytes.resize(std::min(chunk, count - i) * header.sampleBytes());
            file.read(header.dataStart + i * header.sampleBytes(), bytes);
        }
        std::uint64_t flatIndex = 0;
        for (const ArrayAxis& axis : header.axes)
            flatIndex = flatIndex * axis.length + i / axis.stride % axis.length;
        take(flatIndex, header.format.valueAt(bytes.data(), i % chunk));
    }
}

Matrix readNpyMatrix(const platform::InputFile& file)
{
    NpyHeader header = readHeader(file);
    while (header.axes.size() < 2)
        header.axes.insert(header.axes.begin(), ArrayAxis{});
    const ArrayAxis rows = header.axes[0];
    const ArrayAxis columns = header.axes[1];
    if (header.axes.size() > 2 || std::max(rows.length, columns.length) > Matrix::maxSide)
        throw Error(ErrorKind::Usage, "weights have one or two axes, of at most {} each", Matrix::maxSide);

    std::vector<std::byte> bytes(rows.length * columns.length * header.sampleBytes());
    file.read(header.dataStart, bytes);
    Matrix matrix = Matrix::filled(static_cast<int>(rows.length), static_cast<int>(columns.length), 0);
    for (int row = 0; row < matrix.rows; ++row) {
        for (int column = 0; column < matrix.columns; ++column)
            matrix.at(row, column) = header.format.valueAt(bytes.data(), row * rows.stride + column * columns.stride);
    }
    checkMatrix(matrix);
    return matrix;
}

} // namespace ocellus::io
