#pragma once

#include "engine/data/frame.h"
#include "engine/io/camera/frame_queue.h"
#include "engine/io/tables/csv.h"
#include "engine/platform/files.h"

namespace ocellus::batch {

/// Reports the frames that a run on a camera drops: as warnings, at most one a second, and each gap in a table.
class DropReport {
public:
    /// With an empty `path`, no table is written.
    DropReport(const std::string& path, io::CsvStyle style, std::function<void(const std::string&)> warn);

    /// Call it for each measured frame, with the counts up to that frame.
    void add(const Frame& frame, const io::FrameCounts& counts);

    void commit();

private:
    std::optional<platform::StagedFile> file_;
    io::CsvBuilder csv_;
    std::function<void(const std::string&)> warn_;
    io::FrameCounts logged_;
    std::int64_t warnedOf_ = 0;
    double nextWarning_ = 0; ///< In the frames' time
};

} // namespace ocellus::batch
