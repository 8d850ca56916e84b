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

} // namespace ocellus::analysis
