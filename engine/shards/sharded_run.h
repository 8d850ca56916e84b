#pragma once

#include "engine/shards/merge.h"

namespace ocellus {

/// A batch that is done shard by shard. The parts gather in a folder beside its outputs, whose name changes with the
/// inputs and the settings, so a part that is found there is never stale.
class ShardedRun {
public:
    /// Throws for an output that shards cannot make between them.
    ShardedRun(Batch whole, int shards);

    int shardCount() const { return label_.shard.count; }
    const std::string& folder() const { return folder_; }
    static std::string partPath(const std::string& folder, int shard);

    /// The shards that have no part yet, or whose pictures have since been removed or replaced.
    std::vector<int> missing() const;

    /// Its tables may all be empty.
    MergeRequest mergeRequest() const;

    void makeFolder() const;

    /// Runs the missing shards here, merges them all, and removes the folder. None if it was stopped; the parts then
    /// stay, as they do after an error.
    std::optional<MergeResult> finishOn(const MultiDeviceExecutor& executor, const BatchObserver& observer,
                                        const std::stop_token& stop) const;

private:
    Batch shard(int index) const;

    Batch whole_;
    ShardInfo label_;
    std::string folder_;
    std::vector<std::vector<std::string>> images_; ///< By shard
};

/// For a run that is to be resumed: few enough to cost nothing, and enough that little is lost.
int shardCountForResume(FrameRange frames);

} // namespace ocellus
