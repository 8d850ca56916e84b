#include "engine/analysis/measurement_settings.h"

#include "engine/base/text.h"

namespace ocellus::analysis {

double parseFrameRate(std::string_view text)
{
    std::string number = toLower(text);
    for (const std::string_view unit : {"frames/s", "fps", "hz"})
        number = replaced(number, unit, "");
    const std::optional<double> rate = parseNumber(trimmed(number));
    if (hasAmbiguousComma(trimmed(number)))
        throw Error(ErrorKind::Usage,
                    "the comma in \"{:.40}\" could be read in two ways. Use a point, or leave it out.", text);
    if (!rate || *rate < MeasurementSettings::minFrameRate || *rate > MeasurementSettings::maxFrameRate)
        throw Error(ErrorKind::Usage, "\"{:.40}\" is not a number of frames per second, such as 2000 or 1/60", text);
    return *rate;
}

Segment parseCountingLine(std::string_view text)
{
    std::vector<float> ends;
    for (const std::string_view part : split(text, ','))
        ends.push_back(static_cast<float>(parseNumber(trimmed(part)).value_or(INFINITY)));
    if (ends.size() != 4 || std::ranges::any_of(ends, [](float any) { return std::abs(any) > 2 * maxSide; }) ||
        (ends[0] == ends[2] && ends[1] == ends[3]))
        throw Error(ErrorKind::Usage, "\"{:.60}\" is not X1,Y1,X2,Y2, the two ends of a line in pixels", text);
    return {ends[0], ends[1], ends[2], ends[3]};
}

std::string formatCountingLine(const Segment& line)
{
    return fmt::format("{},{},{},{}", line.x1, line.y1, line.x2, line.y2);
}

} // namespace ocellus::analysis
