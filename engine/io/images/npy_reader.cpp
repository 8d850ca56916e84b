#include "engine/io/images/npy_reader.h"

#include "engine/base/text.h"
#include "engine/io/raw_samples.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace ocellus::io {
namespace {

struct Axis {
    std::uint64_t length = 1;
    std::uint64_t stride = 0; ///< In samples
};

struct NpyHeader {
    RawFormat format;
    std::vector<Axis> axes;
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
        Axis& axis = header.axes[firstAxisFastest ? i : header.axes.size() - 1 - i];
        axis.stride = stride;
        stride *= axis.length;
    }
    return header;
}

void checkComplete(const platform::InputFile& file, const NpyHeader& header)
{
    auto bytes = static_cast<double>(header.sampleBytes());
    for (const Axis& axis : header.axes)
        bytes *= static_cast<double>(axis.length);
    if (bytes > static_cast<double>(file.size() - header.dataStart))
        throw Error(ErrorKind::File, "the file is cut short");
}

std::string guessLetters(const std::vector<Axis>& axes)
{
    if (axes.size() < 2 || axes.size() > 4)
        throw Error(ErrorKind::File,
                    "it has {} axes, and an image or a stack has 2 to 4. For more, name them with --axes.",
                    axes.size());
    if (axes.size() == 3)
        return axes.back().length >= 2 && axes.back().length <= 4 ? "yxc" : "zyx";
    return axes.size() == 2 ? "yx" : "zyxc";
}

void checkLetters(std::string_view letters, std::size_t axes)
{
    const auto isKnownAndOnly = [letters](char letter) {
        return std::string_view("tzcyx").find(letter) != std::string_view::npos &&
               std::ranges::count(letters, letter) == 1;
    };
    if (!std::ranges::all_of(letters, isKnownAndOnly) || !isKnownAndOnly('y') || !isKnownAndOnly('x'))
        throw Error(ErrorKind::Usage, "--axes must hold y and x, and may hold t, z and c, each once; not \"{:.40}\"",
                    letters);
    if (letters.size() != axes)
        throw Error(ErrorKind::Usage, "--axes names {} axes, and it has {}", letters.size(), axes);
}

class NpyFrames : public FrameSource {
public:
    NpyFrames(std::string path, const PlaneSelection& choice) : path_(std::move(path))
    {
        const platform::InputFile file(path_);
        header_ = readHeader(file);
        const std::string letters = choice.axes.empty() ? guessLetters(header_.axes) : toLower(choice.axes);
        checkLetters(letters, header_.axes.size());
        const auto axisOf = [&](char letter) {
            return letters.find(letter) == std::string::npos ? Axis{} : header_.axes[letters.find(letter)];
        };
        rows_ = axisOf('y');
        columns_ = axisOf('x');
        planes_ = {axisOf('c'), axisOf('z'), axisOf('t')};
        // Channels that lie side by side are read together. Three are colour, unless one is chosen from named axes.
        const std::uint64_t channels = planes_[0].length;
        isColour_ = channels == 3 && (!choice.channel || choice.axes.empty());
        if (isColour_ || (letters.back() == 'c' && channels <= maxChannels) || choice.axes.empty())
            std::swap(channels_, planes_[0]);
        shape_ = checkedShape(columns_.length, rows_.length,
                              static_cast<int>(std::clamp<std::uint64_t>(channels_.length, 1, maxChannels + 1)));
        if (channels == 0)
            throw Error(ErrorKind::File, "it has no channels");
        checkComplete(file, header_);
        const std::uint64_t frames = planes_[0].length * planes_[1].length * planes_[2].length;
        if (frames == 0 || frames > std::numeric_limits<int>::max())
            throw Error(ErrorKind::File, "it has {} frames", frames);
        frameCount_ = static_cast<int>(frames);
    }

    int frameCount() const override { return frameCount_; }

    int channelsPerPage() const { return isColour_ ? 1 : shape_.channels; }

    Hyperstack hyperstack() const
    {
        return Hyperstack::inOrder(static_cast<int>(planes_[0].length), static_cast<int>(planes_[1].length),
                                   static_cast<int>(planes_[2].length), "czt");
    }

    Frame read(int index, const Allocator& allocate) override
    {
        const platform::InputFile file(path_);
        std::uint64_t start = header_.dataStart;
        for (const Axis& axis : planes_) {
            start += index % axis.length * axis.stride * header_.sampleBytes();
            index /= static_cast<int>(axis.length);
        }
        Image image(shape_, header_.format.sampleType(), allocate);
        const auto channels = static_cast<std::uint64_t>(shape_.channels);
        if (header_.format.isNative() && columns_.stride == channels && rows_.stride == channels * columns_.length &&
            channels_.stride <= 1)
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
        const bool byRows = columns_.stride <= rows_.stride;
        const Axis& lines = byRows ? rows_ : columns_;
        const Axis& along = byRows ? columns_ : rows_;
        std::vector<std::byte> bytes(((along.length - 1) * along.stride + 1) * header_.sampleBytes());
        for (std::uint64_t line = 0; line < lines.length; ++line) {
            for (int channel = 0; channel < shape_.channels; ++channel) {
                file.read(start + (line * lines.stride + channel * channels_.stride) * header_.sampleBytes(), bytes);
                for (std::uint64_t i = 0; i < along.length; ++i) {
                    const std::uint64_t pixel = byRows ? line * columns_.length + i : i * columns_.length + line;
                    samples[pixel * shape_.channels + channel] =
                        static_cast<Sample>(header_.format.valueAt(bytes.data(), i * along.stride));
                }
            }
        }
    }

    std::string path_;
    NpyHeader header_;
    Axis rows_, columns_, channels_;
    std::array<Axis, 3> planes_; ///< The channel axis if it is not `channels_`, the slice axis and the time axis
    int frameCount_ = 0;
    Shape shape_;
    bool isColour_ = false;
};

} // namespace

OpenedFile openNpy(const std::string& path, const PlaneSelection& choice)
{
    auto frames = std::make_unique<NpyFrames>(path, choice);
    OpenedFile file{.channelsPerPage = frames->channelsPerPage()};
    if (!choice.axes.empty())
        file.series = {{frames->hyperstack()}};
    file.pages = std::move(frames);
    return file;
}

std::uint64_t countNpyNumbers(const platform::InputFile& file)
{
    const NpyHeader header = readHeader(file);
    checkComplete(file, header);
    std::uint64_t count = 1;
    for (const Axis& axis : header.axes)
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
        for (const Axis& axis : header.axes)
            flatIndex = flatIndex * axis.length + i / axis.stride % axis.length;
        take(flatIndex, header.format.valueAt(bytes.data(), i % chunk));
    }
}

Matrix readNpyMatrix(const platform::InputFile& file)
{
    NpyHeader header = readHeader(file);
    while (header.axes.size() < 2)
        header.axes.insert(header.axes.begin(), Axis{});
    const Axis rows = header.axes[0];
    const Axis columns = header.axes[1];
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
