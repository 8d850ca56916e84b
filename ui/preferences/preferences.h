#pragma once

#include <string>
#include <vector>

namespace ocellus::preferences {

/// Points QSettings to the preferences file that `ocellus` and `ocellus-cli` share.
void useSharedPreferences();

/// Makes QSettings use a file under this folder, on Windows too.
void keepPreferencesIn(const std::string& folder);

/// The checksums of the kernels that the user has accepted or saved, newest first.
std::vector<std::string> acceptedKernels();

bool isKernelAccepted(const std::string& checksum);
void acceptKernel(const std::string& checksum);

} // namespace ocellus::preferences
