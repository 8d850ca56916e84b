#include "engine/io/images/float_scaling.h"

#include <algorithm>
#include <cstdio>

namespace ocellus::io {
namespace {

void exchangeStagedFiles(const std::string& path, const platform::StagedFile& other)
{
    const platform::StagedFile spare(other.path());
    const auto move = [&](const std::string& from, const std::string& to) {
        if (std::rename(from.c_str(), to.c_str()) != 0)
            throw other.failure(errnoMessage());
    };
    move(path, spare.stagingPath());
    move(other.stagingPath(), path);
    move(spare.stagingPath(), other.stagingPath());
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
