#pragma once

#include "engine/shards/merge.h"

namespace ocellus::shards {

/// A batch that runs shard by shard. Each shard writes a result file (a "part") to a folder next to the outputs. The
/// folder's name depends on the inputs and settings, so a part found there is never stale.
class ShardedRun {
public:
    /// Throws for an output that cannot be produced in shards.
    ShardedRun(batch::Batch whole, int shards);

    int shardCount() const { return label_.shard.count; }
    const std::string& folder() const { return folder_; }
    static std::string partPath(const std::string& folder, int shard);

    /// The shards that have no part yet, or whose output images have since been removed or replaced.
    std::vector<int> missing() const;

    /// The request to merge all parts. It may have no tables to write.
    MergeRequest mergeRequest() const;

    void makeFolder() const;

    /// Runs the missing shards locally, merges all parts and removes the folder. Returns nullopt if stopped. After a
    /// stop or an error, the parts are kept.
    std::optional<MergeResult> finishOn(const runtime::MultiDeviceExecutor& executor,
                                        const batch::BatchObserver& observer, const std::stop_token& stop) const;

private:
    batch::Batch shard(int index) const;

    batch::Batch whole_;
    ShardInfo label_;
    std::string folder_;
    std::vector<std::vector<std::string>> images_; ///< The output image paths of each shard
};

/// The shard count for a resumable run: few enough to add no overhead, and enough that an interruption loses little.
int shardCountForResume(FrameRange frames);

} // namespace ocellus::shards
