#include "engine/io/images/float_scaling.h"

#include "engine/platform/file_system.h"

#include <algorithm>

namespace ocellus::io {
namespace {

void exchangeStagedFiles(const std::string& path, const platform::StagedFile& other)
{
    platform::StagedFile spare(other.path());
    spare.close();
    try {
        platform::renameOver(path, spare.stagingPath());
        platform::renameOver(other.stagingPath(), path);
        platform::renameOver(spare.stagingPath(), other.stagingPath());
    } catch (const platform::FileError& error) {
        throw other.failure(error.what());
    }
}

} // namespace

void FloatScaling::write(platform::StagedFile& file, FloatValues evidence, std::span<const unsigned char> asCounts,
                         std::span<const unsigned char> asFractions)
{
    const bool wroteFractions = writesFractions();
    values_ = std::max(values_, evidence);
    if (writesFractions() != wroteFractions) {
        for (const Provisional& earlier : provisional_)
            exchangeStagedFiles(earlier.stagingPath, *earlier.otherVersion);
    }
    file.append(std::as_bytes(writesFractions() ? asFractions : asCounts));
    if (values_ == FloatValues::Counts) {
        provisional_.clear();
        return;
    }
    auto other = std::make_unique<platform::StagedFile>(file.path());
    other->append(std::as_bytes(writesFractions() ? asCounts : asFractions));
    other->close();
    provisional_.push_back({file.stagingPath(), std::move(other)});
}

} // namespace ocellus::io
