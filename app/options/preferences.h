#pragma once

namespace ocellus {

/// Makes QSettings use the one file of preferences that both programs share.
void useSharedPreferences();

} // namespace ocellus
