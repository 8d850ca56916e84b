#include "engine/io/decoder_pool.h"

#include "engine/io/czi/jpeg_xr.h"
#include "engine/io/dicom/dicom_file.h"
#include "engine/io/shared_instance.h"
#include "engine/platform/host_limits.h"

#include <algorithm>

namespace ocellus::io {

std::shared_ptr<DecoderPool> DecoderPool::shared()
{
    return sharedInstance<DecoderPool>();
}

std::string DecoderPool::call(std::string_view format, std::string_view service, std::string request)
{
    static constexpr int maxWorkers = 8;
    constexpr std::chrono::seconds timeLimit(120);

    std::unique_lock lock(mutex_);
    released_.wait(lock, [this] { return busy_ < std::min(platform::coreCount(), maxWorkers); });
    if (idle_.empty())
        idle_.push_back(std::make_unique<platform::Worker>());
    const auto release = [this](platform::Worker* worker) {
        const std::scoped_lock relock(mutex_);
        idle_.emplace_back(worker);
        --busy_;
        released_.notify_one();
    };
    const std::unique_ptr<platform::Worker, decltype(release)> worker(idle_.back().release(), release);
    idle_.pop_back();
    ++busy_;
    lock.unlock();

    try {
        return worker->call(service, std::move(request), {timeLimit});
    } catch (const platform::WorkerError& error) {
        throw Error(ErrorKind::File, "its {} data is damaged, or of a kind that cannot be read: the decoder {}", format,
                    error.what());
    }
}

platform::Services decoderServices()
{
    return {decodeJpegXrInWorker.service(), readDicomHeaderInWorker.service(), decodeDicomFrameInWorker.service()};
}

} // namespace ocellus::io
