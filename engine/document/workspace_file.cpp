#include "engine/document/workspace_file.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/data/camera_input.h"
#include "engine/document/input_json.h"
#include "engine/document/measurement_json.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"

#include <filesystem>
#include <map>

namespace ocellus::document {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view workspaceFormat = "ocellus-workspace";

/// Version 2 added the measurement settings, and version 3 series, rulers, the styles of channels, filters, counting
/// lines, groups and corrections of particles.
constexpr int workspaceVersion = 3;

void forEachPath(Document& document, const std::function<void(std::string&)>& change)
{
    for (Input& source : document.sources)
        change(source.path);
    for (analysis::Correction& correction : document.measurementSettings.corrections)
        change(correction.file.path);
    for (Calibration& calibration : document.measurementSettings.calibrations)
        change(calibration.source.path);
    for (analysis::GroupMember& member : document.measurementSettings.groups)
        change(member.path);
    for (Step& step : document.pipeline) {
        for (const Setting& setting : step.allSettings()) {
            Value value = step.settings.valueOf(setting);
            if (auto* file = std::get_if<FileName>(&value)) {
                change(file->path);
                step.settings.set(setting, std::move(value));
            }
        }
    }
}

Json toJson(const Appearance& appearance)
{
    Json channels = Json::array();
    for (const auto& [channel, style] : appearance.channels) {
        Json& json = channels.emplace_back(Json{{"channel", channel}});
        if (style.isShown)
            json["shown"] = *style.isShown;
        if (style.colour)
            json["colour"] = fmt::format("#{:06x}", *style.colour);
        if (style.range)
            json.update({{"black", style.range->black}, {"white", style.range->white}});
    }
    Json layers = Json::object();
    for (const auto& [name, style] : appearance.layers) {
        layers[name] = {
            {"shown", style.isShown}, {"colour", fmt::format("#{:06x}", style.colour)}, {"width", style.width}};
    }
    return {{"contrast", contrastNames.at(static_cast<std::size_t>(appearance.contrast))},
            {"black", appearance.range.black},
            {"white", appearance.range.white},
            {"colours", colourMapNames.at(static_cast<std::size_t>(appearance.colours))},
            {"channels", channels},
            {"layers", layers},
            {"scale-bar", appearance.hasScaleBar},
            {"time-stamp", appearance.hasTimeStamp}};
}

Appearance appearanceOf(Catalogue catalogue, const JsonReader& fields)
{
    Appearance appearance;
    appearance.contrast = fields.choice("contrast", contrastNames, appearance.contrast);
    appearance.colours = fields.choice("colours", colourMapNames, appearance.colours);
    appearance.range = {static_cast<float>(fields.number("black", anyFloat).value_or(appearance.range.black)),
                        static_cast<float>(fields.number("white", anyFloat).value_or(appearance.range.white))};
    appearance.hasScaleBar = fields.flag("scale-bar", false);
    appearance.hasTimeStamp = fields.flag("time-stamp", false);
    if (appearance.range.black >= appearance.range.white)
        throw Error(ErrorKind::Usage, R"("black" must be below "white")");
    for (const Json& each : fields.list("channels")) {
        const JsonReader channel(each, "channel");
        ChannelStyle& style = appearance.channels[channel.count("channel").value_or(0)];
        style.isShown = channel.has("shown") ? std::optional(channel.flag("shown", true)) : std::nullopt;
        style.colour = channel.has("colour") ? std::optional(channel.colour("colour", 0)) : std::nullopt;
        if (channel.has("black") || channel.has("white"))
            style.range = {static_cast<float>(channel.number("black", anyFloat).value_or(0)),
                           static_cast<float>(channel.number("white", anyFloat).value_or(0))};
        if (style.range && style.range->black >= style.range->white)
            throw Error(ErrorKind::Usage, R"(a channel's "black" must be below its "white")");
    }
    for (const Layer* known : layersOf(catalogue)) {
        const JsonReader layer = fields.child("layers").child(known->name);
        const LayerStyle style = appearance.styleOf(*known);
        appearance.setStyle(*known,
                            {layer.colour("colour", style.colour),
                             layer.number("width", {LayerStyle::minWidth, LayerStyle::maxWidth}).value_or(style.width),
                             layer.flag("shown", style.isShown)});
    }
    return appearance;
}

Json toJson(const ViewState& viewState)
{
    Json json{{"source", viewState.source}, {"frame", viewState.frame}, {"compare", viewState.isComparing}};
    if (viewState.step)
        json["step"] = *viewState.step;
    if (const auto& camera = viewState.camera)
        json["camera"] = {{"x", camera->x}, {"y", camera->y}, {"zoom", camera->zoom}};
    if (const auto& volume = viewState.volume)
        json["volume"] = {{"x", volume->x}, {"y", volume->y}, {"yaw", volume->yaw}, {"pitch", volume->pitch}};
    return json;
}

ViewState viewStateOf(const JsonReader& fields)
{
    ViewState viewState{fields.count("source").value_or(0), fields.count("frame").value_or(0), fields.count("step"),
                        fields.flag("compare", false)};
    if (const JsonReader camera = fields.child("camera"); fields.has("camera")) {
        viewState.camera = {camera.number("x").value_or(0), camera.number("y").value_or(0),
                            camera.number("zoom", {0, JsonReader::largestNumber}).value_or(1)};
    }
    if (const JsonReader volume = fields.child("volume"); fields.has("volume")) {
        viewState.volume = {volume.count("x").value_or(0), volume.count("y").value_or(0),
                            volume.number("yaw").value_or(0), volume.number("pitch").value_or(0)};
    }
    return viewState;
}

/// `path` is `folder` joined with the path stored in the workspace.
std::string findFile(const std::string& path, const std::string& folder, const std::string& savedIn)
{
    if (cameraIdOf(path))
        return path;
    const auto normalised = [](const std::string& candidate) {
        return std::ranges::count(fs::path(candidate), "..") > 0 ? resolvedPath(candidate) : normalPath(candidate);
    };
    const std::string prefix = joinPath(folder, "");
    const std::string given = path.substr(path.starts_with(prefix) ? prefix.size() : 0);
    std::error_code ignored;
    // The last candidate handles Windows separators.
    for (const std::string& candidate :
         {path, savedIn.empty() ? path : joinPath(savedIn, given), joinPath(folder, replaced(given, "\\", "/"))}) {
        if (fs::exists(normalised(candidate), ignored))
            return normalised(candidate);
    }
    return normalised(path);
}

Document parseWorkspace(Catalogue catalogue, const Json& json, const std::string& path)
{
    if (!json.is_object() || json.value("format", Json()) != workspaceFormat)
        throw Error(ErrorKind::Usage, R"(a workspace needs "format": "{}")", workspaceFormat);
    checkVersion(json, "workspace", workspaceFormat, workspaceVersion);
    const JsonReader fields(json, workspaceFormat);
    if (!fields.at("sources").is_array() || !fields.at("steps").is_array())
        throw Error(ErrorKind::Usage, R"(a workspace needs a list of "sources" and a list of "steps")");

    const std::string folder = folderOf(path);
    Document document{{},
                      stepsFromJson(catalogue, fields.at("steps"), path),
                      appearanceOf(catalogue, fields.child("display")),
                      viewStateOf(fields.child("view")),
                      measurementSettingsOf(fields.child("measuring"), folder)};
    for (const Json& source : fields.at("sources"))
        document.sources.push_back(sourceOf({source, "source"}, folder));
    forEachPath(document, [&](std::string& file) { file = findFile(file, folder, fields.text("saved-in")); });
    return document;
}

bool isUtf8(const std::string& text)
{
    return Json::parse(dump(text, -1)) == text;
}

} // namespace

Document loadWorkspace(Catalogue catalogue, const std::string& path)
{
    return platform::whileReading(path, [&] { return parseWorkspace(catalogue, parseJson(readDocument(path)), path); });
}

void saveWorkspace(const Document& document, const std::string& path)
{
    platform::StagedFile file(path);
    const std::string folder = folderOf(resolvedPath(path));
    Json sources = Json::array();
    for (const Input& source : document.sources) {
        if (!isUtf8(sources.emplace_back(toJson(source, folder))["path"]))
            throw file.failure(fmt::format("the name \"{}\" is not UTF-8, so rename that file first", source.path));
    }

    const Json json{{"format", workspaceFormat},
                    {"version", workspaceVersion},
                    {"saved-in", folder},
                    {"sources", sources},
                    {"steps", stepsToJson(document.pipeline, path)},
                    {"display", toJson(document.appearance)},
                    {"view", toJson(document.viewState)},
                    {"measuring", toJson(document.measurementSettings, folder)}};

    file.append(dump(json, 2) + "\n");
    file.commit();
}

std::string formatMeasurementSettings(const analysis::MeasurementSettings& measurementSettings, const std::string& path)
{
    return measurementSettings == analysis::MeasurementSettings()
               ? ""
               : dump(toJson(measurementSettings, folderOf(resolvedPath(path))), -1);
}

Document bundleManagedFiles(Document document, const std::string& path)
{
    const std::string folder = joinPath(folderOf(path), platform::stemOf(path) + "-files");
    std::map<std::string, std::string> copies; // Corrections repeat their file's path.
    forEachPath(document, [&](std::string& file) {
        std::error_code ignored;
        if ((!file.starts_with(platform::dataFolder("")) && !file.starts_with(platform::cacheFolder(""))) ||
            !fs::is_regular_file(file, ignored))
            return;
        const auto [copied, isNew] = copies.try_emplace(file, joinPath(folder, fileNameOf(file)));
        if (isNew) {
            fs::create_directory(folder, ignored);
            platform::StagedFile copy(copied->second);
            copy.append(platform::whileReading(file, [&] { return platform::InputFile(file).all(SIZE_MAX); }));
            copy.commit();
        }
        file = copied->second;
    });
    return document;
}

} // namespace ocellus::document
