#include "engine/io/output_series.h"

#include "engine/base/text.h"

#include <utility>

namespace ocellus::io {

bool isNamePattern(std::string_view name)
{
    return name.find("{name}") != std::string_view::npos || name.find("{index}") != std::string_view::npos;
}

std::vector<PlannedFile> planFiles(const std::string& pattern, const SourceOfFrame& sourceOf, FrameRange frames)
{
    if (frames.end == FrameSource::unknownCount) {
        if (pattern.find("{index}") != std::string::npos)
            throw Error(ErrorKind::Usage, "\"{}\" names a file for each frame, so give --frames an end.", pattern);
        return {{planFiles(pattern, sourceOf, {frames.begin, frames.begin + 1}).front().path, frames}};
    }
    std::vector<PlannedFile> files;
    for (int index = frames.begin; index < frames.end; ++index) {
        // The source's name goes in last, so that braces in it stay as they are.
        std::string path = replaced(pattern, "{index}", std::to_string(index));
        if (path.find("{name}") != std::string::npos)
            path = replaced(path, "{name}", shortNameOf(sourceOf(index)));
        if (files.empty() || files.back().path != path)
            files.push_back({path, {index, index}});
        ++files.back().frames.end;
    }
    return files;
}

OutputSeries::OutputSeries(std::vector<PlannedFile> files, Open open)
    : files_(std::move(files)), open_(std::move(open)), writer_(files_.empty() ? nullptr : open_(files_.front()))
{
}

void OutputSeries::write(const FrameResult& result, const std::optional<EncodedFrame>& encoded)
{
    if (!writer_)
        return;
    if (result.frame.index >= files_[current_].frames.end) {
        close();
        while (result.frame.index >= files_.at(current_).frames.end)
            ++current_;
        writer_ = open_(files_[current_]);
    }
    if (encoded)
        writer_->writeEncoded(result, *encoded);
    else
        writer_->write(result);
    hasFrames_ = true;
}

void OutputSeries::close()
{
    if (std::exchange(hasFrames_, false))
        written_.push_back(writer_->close());
    writer_.reset();
}

void OutputSeries::commit()
{
    for (const std::unique_ptr<platform::StagedFile>& file : written_)
        file->commit();
}

} // namespace ocellus::io
