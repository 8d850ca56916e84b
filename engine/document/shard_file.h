#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/data/device_record.h"
#include "engine/data/shard.h"
#include "engine/pipeline/pipeline.h"

#include <map>

namespace ocellus::document {

/// Reads the JSON results of one shard. Frames are streamed from the file, so memory use does not grow with them.
class ShardFile {
public:
    /// Scans the file once. Any problem throws an ErrorKind::File error that names the file.
    ShardFile(Catalogue catalogue, std::string path);

    const std::string& path() const { return path_; }
    const ShardInfo& label() const { return label_; }
    const Pipeline& pipeline() const { return pipeline_; }
    const analysis::MeasurementSettings& measurementSettings() const { return measurementSettings_; }
    const std::vector<DeviceRecord>& devices() const { return devices_; }

    /// Less than the shard's range if some input frames could not be read.
    int frameCount() const { return frameCount_; }

    /// Source paths, keyed by their first frame in this shard.
    const std::map<int, std::string>& sources() const { return sources_; }

    /// Visits the results in order, with their measurements but no pixels. A result's `device` indexes devices().
    void forEachFrame(const std::function<void(FrameResult&)>& take) const;

private:
    /// Metadata shared by consecutive frames, which the file stores only once.
    struct FrameMetadata {
        std::string sequence;
        int sequenceStart = 0, fileStart = 0;
        std::optional<double> rate;
        std::optional<PixelSize> pixelSize;
        Orientation tiffOrientation;
        int slices = 1;
    };

    void scan(Catalogue catalogue);
    void restoreMetadata(FrameResult& result) const;

    std::string path_;
    ShardInfo label_;
    Pipeline pipeline_;
    std::vector<const Schema*> schemas_; ///< Of the tables to read
    analysis::MeasurementSettings measurementSettings_;
    std::vector<DeviceRecord> devices_;
    int frameCount_ = 0;

    // Each is keyed by the first frame that it applies to
    std::map<int, std::string> sources_;
    std::map<int, FrameMetadata> metadata_;
    std::map<int, int> deviceOfFrame_;
};

} // namespace ocellus::document
