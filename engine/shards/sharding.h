#pragma once

#include "engine/batch/batch.h"
#include "engine/io/output_series.h"

namespace ocellus::shards {

/// The ShardInfo of shard 0. A run is identified by its settings and by each file's name, size and a sample of its
/// bytes, so copies of the files on other machines match. Throws if the batch cannot be sharded.
ShardInfo partLabelOf(const batch::Batch& whole, int shards);

/// The index of the shard that writes the file. Throws if its frames belong to more than one.
int shardWriting(const io::PlannedFile& file, FrameRange whole, int shards);

/// One shard of the batch, with all its outputs. JSON results become the shard's result file for merging. Throws if a
/// name with {name} or {index} would make two shards write the same file.
batch::Batch shardOf(batch::Batch whole, Shard shard);

/// The same, but it writes its results to `partPath` and leaves the tables to a later merge.
batch::Batch shardOf(batch::Batch whole, Shard shard, std::string partPath);

/// The same, for a caller that already has the ShardInfo and has checked the file names.
batch::Batch shardOf(batch::Batch whole, ShardInfo label, std::string partPath);

} // namespace ocellus::shards
