#include "engine/document/input_json.h"

#include "engine/base/paths.h"
#include "engine/data/camera_input.h"
#include "engine/platform/file_system.h"

namespace ocellus::document {

std::string resolvedPath(const std::string& path)
{
    const std::string absolute = absolutePath(withoutTrailingSlash(path));
    return normalPath(joinPath(platform::realPath(folderOf(absolute)), fileNameOf(absolute)));
}

Json toJson(const Input& source, const std::string& folder)
{
    if (cameraIdOf(source.path))
        return {{"path", source.path}, {"camera", true}};
    Json json{{"path", relativePath(resolvedPath(source.path), folder)}};
    if (source.planes.channel)
        json["channel"] = *source.planes.channel;
    if (source.planes.time)
        json["time"] = *source.planes.time;
    if (!source.planes.axes.empty())
        json["axes"] = source.planes.axes;
    if (source.planes.series)
        json["series"] = *source.planes.series;
    return json;
}

Input sourceOf(const JsonReader& fields, const std::string& folder)
{
    if (fields.text("path").empty())
        throw Error(ErrorKind::Usage, "each source needs a \"path\"");
    if (fields.has("camera") && cameraIdOf(fields.text("path")))
        return {fields.text("path")};
    return {joinPath(folder, fields.text("path")),
            {fields.count("channel"), fields.count("time"), fields.text("axes"), fields.count("series")}};
}

} // namespace ocellus::document
