#include "engine/document/input_json.h"

#include "engine/data/camera_input.h"

namespace ocellus::document {

namespace fs = std::filesystem;

fs::path resolvedPath(const fs::path& path)
{
    const fs::path absolute = fs::absolute(path.has_filename() ? path : path.parent_path());
    return (fs::weakly_canonical(absolute.parent_path()) / absolute.filename()).lexically_normal();
}

Json toJson(const Input& source, const fs::path& folder)
{
    if (cameraIdOf(source.path))
        return {{"path", source.path}, {"camera", true}};
    Json json{{"path", resolvedPath(source.path).lexically_proximate(folder).string()}};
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

Input sourceOf(const JsonReader& fields, const fs::path& folder)
{
    if (fields.text("path").empty())
        throw Error(ErrorKind::Usage, "each source needs a \"path\"");
    if (fields.has("camera") && cameraIdOf(fields.text("path")))
        return {fields.text("path")};
    return {folder / fields.text("path"),
            {fields.count("channel"), fields.count("time"), fields.text("axes"), fields.count("series")}};
}

} // namespace ocellus::document
