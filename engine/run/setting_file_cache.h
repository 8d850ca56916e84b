#pragma once

#include "engine/core/pipeline.h"

#include <deque>
#include <mutex>

namespace ocellus {

/// Weights from a text or .npy file. Errors name the file.
Matrix readWeights(const std::string& path);

/// Reads the files that settings name. It keeps the last few pictures for as long as their files stay the same, since a
/// slider asks again and again. For any thread.
class SettingFileCache {
public:
    /// The pipeline with each file that an enabled step names replaced by its content.
    Pipeline withFilesRead(Pipeline pipeline);

private:
    struct Known {
        std::string version; ///< Of its file
        LoadedImage image;
    };

    LoadedImage readImage(const std::string& path);

    std::mutex mutex_;
    std::deque<Known> known_;
};

/// The files that the steps name.
std::vector<std::string> filesNamedBy(const Pipeline& pipeline);

} // namespace ocellus
