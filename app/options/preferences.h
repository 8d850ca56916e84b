#pragma once

namespace ocellus {

/// Points QSettings to the preferences file that `ocellus` and `ocellus-cli` share.
void useSharedPreferences();

} // namespace ocellus
