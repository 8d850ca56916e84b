#pragma once

#include "engine/pipeline/pipeline.h"

#include <deque>
#include <mutex>

namespace ocellus::runtime {

/// Reads convolution weights from a text or .npy file. Errors name the file.
Matrix readWeights(const std::string& path);

/// Loads the files that settings refer to. The last few images are cached while their files are unchanged, since
/// dragging a slider requests them repeatedly. Thread-safe.
class SettingFileCache {
public:
    /// Returns the pipeline with each file name in an enabled step replaced by the file's content.
    Pipeline withFilesRead(Pipeline pipeline);

private:
    struct CacheEntry {
        std::string version; ///< Of its file
        LoadedImage image;
    };

    LoadedImage readImage(const std::string& path);

    std::mutex mutex_;
    std::deque<CacheEntry> cache_;
};

/// The paths of the files that the steps refer to.
std::vector<std::string> filesNamedBy(const Pipeline& pipeline);

} // namespace ocellus::runtime
