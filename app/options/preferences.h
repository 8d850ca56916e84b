#pragma once

namespace ocellus::app {

/// Points QSettings to the preferences file that `ocellus` and `ocellus-cli` share.
void useSharedPreferences();

} // namespace ocellus::app
