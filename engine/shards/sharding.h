#pragma once

#include "engine/io/output_series.h"
#include "engine/run/batch.h"

namespace ocellus {

/// That of shard 0. The run is told by its settings and by the name, the size and a sample of each file, so copies of
/// the files on other machines give the same. Throws if the batch cannot be cut up.
ShardInfo partLabelOf(const Batch& whole, int shards);

/// The index of the shard that writes the file. Throws if its frames belong to more than one.
int shardWriting(const PlannedFile& file, FrameRange whole, int shards);

/// One shard of the batch, with all its outputs. JSON results become its part. Throws if a name with {name} or {index}
/// would make two shards write the same file.
Batch shardOf(Batch whole, Shard shard);

/// The same, but it leaves the tables to a merge of the part at `partPath`.
Batch shardOf(Batch whole, Shard shard, std::string partPath);

/// The same, for a caller that has labelled the run and checked its file names already.
Batch shardOf(Batch whole, ShardInfo label, std::string partPath);

} // namespace ocellus
