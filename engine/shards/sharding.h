#pragma once

#include "engine/run/batch.h"

namespace ocellus {

/// That of shard 0. The run is told by its settings and by the name, the size and a sample of each file, so copies of
/// the files on other machines give the same. Throws if the batch cannot be cut up.
PartLabel labelOf(const Batch& whole, int shards);

/// One shard of the batch, with all its outputs. JSON results become its part.
Batch shardOf(Batch whole, Shard shard);

/// One shard of the batch, which leaves the tables to a merge of the part at `partPath`.
Batch shardOf(Batch whole, PartLabel label, std::string partPath);

} // namespace ocellus
