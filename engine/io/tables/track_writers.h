#pragma once

#include "engine/io/tables/csv.h"
#include "engine/io/writer.h"

// CSV files about the tracked table, which has that schema.

namespace ocellus::io {

/// What all of them need. Tracks that were seen in fewer than `minFrames` frames are left out of the lists of tracks.
struct TrackTableOptions {
    const Schema* schema = nullptr;
    CsvStyle style = CsvStyle::Plain;
    std::optional<int> minFrames;
};

/// A row for each track.
std::unique_ptr<Writer> openTracksWriter(const std::string& path, const TrackTableOptions& options);

/// A row for each position of each track, without the drift if that is removed.
std::unique_ptr<Writer> openTrajectoriesWriter(const std::string& path, const TrackTableOptions& options);

/// For each sequence and each lag, the mean squared displacement over all tracks.
std::unique_ptr<Writer> openMsdWriter(const std::string& path, const TrackTableOptions& options);

/// A row for each track that crossed a counting line.
std::unique_ptr<Writer> openCrossingsWriter(const std::string& path, const TrackTableOptions& options);

} // namespace ocellus::io
