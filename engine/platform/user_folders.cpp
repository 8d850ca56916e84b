#include "engine/platform/user_folders.h"

#include "engine/base/paths.h"
#include "engine/platform/environment.h"

namespace ocellus::platform {
namespace {

std::string chosenFolder(const char* variable, UserFolder folder)
{
    const std::string given = environmentVariable(variable).value_or("");
    return given.empty() ? defaultFolder(folder) : given;
}

} // namespace

std::string cacheFolder(std::string_view name)
{
    return joinPath(chosenFolder("XDG_CACHE_HOME", UserFolder::Cache), "ocellus/" + std::string(name));
}

std::string dataFolder(std::string_view name)
{
    return joinPath(chosenFolder("XDG_DATA_HOME", UserFolder::Data), "ocellus/" + std::string(name));
}

std::string preferencesRoot()
{
    return chosenFolder("XDG_CONFIG_HOME", UserFolder::Preferences);
}

} // namespace ocellus::platform
