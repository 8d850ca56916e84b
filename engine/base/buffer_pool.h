#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace ocellus::inline base {

/// A pool of memory blocks, so that a steady stream of frames allocates nothing. A block is reused only for exactly the
/// same size, so that no slack can hide a kernel's overrun. Thread-safe. Blocks may outlive the pool's owner.
template <typename Block>
class BufferPool : public std::enable_shared_from_this<BufferPool<Block>> {
public:
    using Make = std::function<std::unique_ptr<Block>(std::size_t bytes)>;

    BufferPool(Make make, std::size_t maxIdleBytes) : make_(std::move(make)), maxIdleBytes_(maxIdleBytes) {}

    std::shared_ptr<Block> acquire(std::size_t bytes)
    {
        std::unique_ptr<Block> block = takeIdle(bytes);
        if (!block) {
            block = make_(bytes);
            const std::scoped_lock lock(mutex_);
            heldBytes_ += bytes;
        }
        return {block.release(), [self = this->shared_from_this(), bytes](Block* returned) {
                    self->takeBack({bytes, std::unique_ptr<Block>(returned)});
                }};
    }

    bool hasIdle(std::size_t bytes) const
    {
        const std::scoped_lock lock(mutex_);
        return std::ranges::find(idle_, bytes, &Idle::bytes) != idle_.end();
    }

    /// Frees the least recently used idle block. Returns false if there is none.
    bool freeOne()
    {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty())
            return false;
        dropOldest();
        return true;
    }

    std::size_t usedBytes() const
    {
        const std::scoped_lock lock(mutex_);
        return heldBytes_ - idleBytes_;
    }

    /// The bytes in use plus the idle bytes.
    std::size_t heldBytes() const
    {
        const std::scoped_lock lock(mutex_);
        return heldBytes_;
    }

private:
    struct Idle {
        std::size_t bytes;
        std::unique_ptr<Block> block;
    };

    std::unique_ptr<Block> takeIdle(std::size_t bytes)
    {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(idle_, bytes, &Idle::bytes);
        if (found == idle_.end()) {
            // A miss means that the requested sizes have changed, so evict the oldest blocks now.
            while (idleBytes_ > maxIdleBytes_ || idle_.size() > maxIdleBlocks)
                dropOldest();
            return nullptr;
        }
        std::unique_ptr<Block> block = std::move(found->block);
        idle_.erase(found);
        idleBytes_ -= bytes;
        return block;
    }

    void takeBack(Idle returned)
    {
        const std::scoped_lock lock(mutex_);
        idleBytes_ += returned.bytes;
        idle_.push_front(std::move(returned));
    }

    void dropOldest()
    {
        idleBytes_ -= idle_.back().bytes;
        heldBytes_ -= idle_.back().bytes;
        idle_.pop_back();
    }

    static constexpr std::size_t maxIdleBlocks = 256;

    Make make_;
    std::size_t maxIdleBytes_;
    mutable std::mutex mutex_;
    std::list<Idle> idle_; ///< Most recently returned first
    std::size_t idleBytes_ = 0;
    std::size_t heldBytes_ = 0;
};

} // namespace ocellus::inline base
