#include "engine/io/ome_description.h"

#include "engine/measure/units.h"

#include <QXmlStreamReader>

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

int numberOf(const QXmlStreamAttributes& attributes, const char* name, int fallback)
{
    bool isNumber = false;
    const int number = attributes.value(name).toInt(&isNumber);
    return isNumber && number >= 0 ? number : fallback;
}

std::optional<double> lengthOf(const QXmlStreamAttributes& pixels, const QString& name)
{
    const QString unit = pixels.value(name + "Unit").toString();
    const double length =
        pixels.value(name).toDouble() * (unit.isEmpty() ? 1 : micrometresIn(unit.toStdString()).value_or(0));
    return length > 0 && std::isfinite(length) ? std::optional(length) : std::nullopt;
}

/// Each TiffData puts a run of planes, in the order of the dimensions, on a run of pages.
std::optional<Hyperstack> placePlanes(Hyperstack stack, const std::vector<QXmlStreamAttributes>& runs, int pages)
{
    std::vector<int> pageOfPlane(stack.pages.size(), -1);
    for (const QXmlStreamAttributes& run : runs) {
        const int channel = numberOf(run, "FirstC", 0);
        const int slice = numberOf(run, "FirstZ", 0);
        const int time = numberOf(run, "FirstT", 0);
        if (channel >= stack.channels || slice >= stack.slices || time >= stack.times)
            return std::nullopt;
        const int plane = stack.pages[stack.placeOf(channel, slice, time)];
        const int page = numberOf(run, "IFD", 0);
        const int count = std::min({numberOf(run, "PlaneCount", run.hasAttribute("IFD") ? 1 : pages), pages - page,
                                    static_cast<int>(pageOfPlane.size()) - plane});
        for (int i = 0; i < count; ++i)
            pageOfPlane[plane + i] = page + i;
    }
    if (runs.empty())
        return stack;
    if (std::ranges::count(pageOfPlane, -1) > 0)
        return std::nullopt;
    for (int& page : stack.pages)
        page = pageOfPlane[page];
    return stack;
}

} // namespace

std::optional<OmeDescription> OmeDescription::parse(std::string_view text, int pages)
{
    QXmlStreamReader xml(QByteArray(text.data(), static_cast<qsizetype>(text.size())));
    if (!xml.readNextStartElement() || xml.name() != u"OME")
        return std::nullopt;
    while (!xml.atEnd() && !(xml.isStartElement() && xml.name() == u"Pixels"))
        xml.readNext();
    const QXmlStreamAttributes pixels = xml.attributes();
    std::vector<QXmlStreamAttributes> runs;
    int samples = 1;
    for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
        if (xml.name() == u"TiffData")
            runs.push_back(xml.attributes());
        else if (xml.name() == u"Channel")
            samples = std::max(numberOf(xml.attributes(), "SamplesPerPixel", 1), 1);
    }

    OmeDescription description;
    if (const std::optional<double> x = lengthOf(pixels, "PhysicalSizeX"))
        description.pixelSize = {*x, lengthOf(pixels, "PhysicalSizeY").value_or(*x), lengthOf(pixels, "PhysicalSizeZ")};

    // The samples of an RGB page count as channels.
    const int channels = numberOf(pixels, "SizeC", 1) / samples;
    const int slices = numberOf(pixels, "SizeZ", 1);
    const int times = numberOf(pixels, "SizeT", 1);
    const double planes = 1.0 * channels * slices * times;
    const std::string order = pixels.value("DimensionOrder").toString().mid(2).toLower().toStdString();
    if (planes >= 1 && planes <= pages && std::ranges::is_permutation(order, std::string_view("czt")))
        description.hyperstack = placePlanes(Hyperstack::inOrder(channels, slices, times, order), runs, pages);
    return description;
}

} // namespace ocellus
