#pragma once

#include "engine/core/device_record.h"
#include "engine/core/pipeline.h"
#include "engine/core/shard.h"
#include "engine/measure/measurement_settings.h"

#include <map>

namespace ocellus {

/// The JSON results of one shard. Its frames stay in the file, so memory does not grow with them.
class ShardFile {
public:
    /// Reads it through once. Whatever is wrong is a Fault::File that names it.
    ShardFile(Catalogue catalogue, std::string path);

    const std::string& path() const { return path_; }
    const ShardInfo& label() const { return label_; }
    const Pipeline& pipeline() const { return pipeline_; }
    const MeasurementSettings& measurementSettings() const { return measurementSettings_; }
    const std::vector<DeviceRecord>& devices() const { return devices_; }

    /// Fewer than its label's, if some could not be read.
    int frameCount() const { return frameCount_; }

    /// Each by its first frame here.
    const std::map<int, std::string>& sources() const { return sources_; }

    /// In order, as they were measured, with no pixels. A result's `device` is a place among devices().
    void forEachFrame(const std::function<void(FrameResult&)>& take) const;

private:
    /// What holds for a stretch of frames, and is not written in each.
    struct Stretch {
        std::string sequence;
        int sequenceStart = 0, fileStart = 0;
        std::optional<double> rate;
        std::optional<PixelSize> pixelSize;
        Orientation tiffOrientation;
    };

    void survey(Catalogue catalogue);
    void place(FrameResult& result) const;

    std::string path_;
    ShardInfo label_;
    Pipeline pipeline_;
    MeasurementSettings measurementSettings_;
    std::vector<DeviceRecord> devices_;
    int frameCount_ = 0;

    // Each by the frame from which it holds
    std::map<int, std::string> sources_;
    std::map<int, Stretch> stretches_;
    std::map<int, int> ranBy_;
};

} // namespace ocellus
