#include "engine/io/images/array_layout.h"

#include "engine/base/text.h"

#include <algorithm>
#include <limits>

namespace ocellus::io {
namespace {

std::string guessLetters(std::span<const ArrayAxis> axes)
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

} // namespace

ArrayLayout::ArrayLayout(std::span<const ArrayAxis> axes, const PlaneSelection& choice)
    : hasNamedAxes(!choice.axes.empty())
{
    const std::string letters = hasNamedAxes ? toLower(choice.axes) : guessLetters(axes);
    checkLetters(letters, axes.size());
    const auto axisOf = [&](char letter) {
        return letters.find(letter) == std::string::npos ? ArrayAxis{} : axes[letters.find(letter)];
    };
    rows = axisOf('y');
    columns = axisOf('x');
    planes = {axisOf('c'), axisOf('z'), axisOf('t')};
    // Channels that lie side by side are read together. Three are colour, unless one is chosen from named axes.
    const std::uint64_t channelCount = planes[0].length;
    isColour = channelCount == 3 && (!choice.channel || !hasNamedAxes);
    if (isColour || (letters.back() == 'c' && channelCount <= maxChannels) || !hasNamedAxes)
        std::swap(channels, planes[0]);
    shape = checkedShape(columns.length, rows.length,
                         static_cast<int>(std::clamp<std::uint64_t>(channels.length, 1, maxChannels + 1)));
    if (channelCount == 0)
        throw Error(ErrorKind::File, "it has no channels");
    double pages = 1;
    for (const ArrayAxis& axis : planes)
        pages *= static_cast<double>(axis.length);
    if (pages == 0 || pages > std::numeric_limits<int>::max())
        throw Error(ErrorKind::File, "it has {} frames", pages);
    pageCount = static_cast<int>(pages);
}

std::int64_t ArrayLayout::offsetOf(int page) const
{
    std::int64_t offset = 0;
    for (const ArrayAxis& axis : planes) {
        offset += page % static_cast<int>(axis.length) * axis.stride;
        page /= static_cast<int>(axis.length);
    }
    return offset;
}

bool ArrayLayout::hasContiguousPages() const
{
    return (shape.channels == 1 || channels.stride == 1) && columns.stride == shape.channels &&
           rows.stride == columns.stride * shape.width;
}

OpenedFile ArrayLayout::asFile(std::shared_ptr<FrameSource> pages) const
{
    OpenedFile file{.pages = std::move(pages), .channelsPerPage = isColour ? 1 : shape.channels};
    if (hasNamedAxes)
        file.series = {{Hyperstack::inOrder(static_cast<int>(planes[0].length), static_cast<int>(planes[1].length),
                                            static_cast<int>(planes[2].length), "czt")}};
    return file;
}

} // namespace ocellus::io
