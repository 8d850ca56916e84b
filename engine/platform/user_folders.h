#pragma once

#include <string>
#include <string_view>

// The user's folders. They may not exist yet. The variables XDG_CACHE_HOME, XDG_DATA_HOME and XDG_CONFIG_HOME move
// them, on Windows too.

namespace ocellus::platform {

enum class UserFolder { Home, Cache, Data, Preferences };

/// Where the system keeps such files for all programs, whatever those variables say.
std::string defaultFolder(UserFolder folder);

/// A folder of Ocellus's for files that can be regenerated.
std::string cacheFolder(std::string_view name);

/// A folder of Ocellus's for files that cannot be regenerated.
std::string dataFolder(std::string_view name);

/// The folder of all programs' preferences, in which QSettings makes one for Ocellus.
std::string preferencesRoot();

} // namespace ocellus::platform
