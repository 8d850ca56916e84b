#pragma once

#include "engine/data/frame.h"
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
    /// Returns the pipeline with each file name in an enabled step replaced by the file's content. Label images are
    /// left out.
    Pipeline withFilesRead(Pipeline pipeline);

    /// The labels of that frame, or for a volume those of all its slices, as VolumeFormat::asPixelRows(). `pattern` may
    /// hold {name}. A file of one image serves for every frame.
    LoadedImage readLabels(const std::string& pattern, const Frame& frame, bool isVolume);

private:
    struct CacheEntry {
        std::string version; ///< Of its file, and for labels of the frame too
        LoadedImage image;
    };

    LoadedImage readImage(const std::string& path);
    LoadedImage readStack(const std::string& path);
    LoadedImage findOrRead(const std::string& path, std::string_view part, const std::function<LoadedImage()>& read);

    std::mutex mutex_;
    std::deque<CacheEntry> cache_;
};

/// The paths of the files that the steps refer to.
std::vector<std::string> filesNamedBy(const Pipeline& pipeline);

} // namespace ocellus::runtime
