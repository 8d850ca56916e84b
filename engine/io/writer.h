#pragma once

#include "engine/data/frame.h"
#include "engine/io/encoded_frame.h"
#include "engine/platform/files.h"

#include <utility>

namespace ocellus::io {

/// The base class of output writers. Each writes frame results into one StagedFile. Errors name the file.
class Writer {
public:
    explicit Writer(const std::string& path) : file_(std::make_unique<platform::StagedFile>(path)) {}
    virtual ~Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    virtual void write(const FrameResult& result) = 0;

    /// The same, with what encodeFrame() gave for the result.
    virtual void writeEncoded(const FrameResult& result, const EncodedFrame& /*encoded*/) { write(result); }

    /// Finishes and flushes the file, and returns it uncommitted. The writer cannot be used afterwards.
    virtual std::unique_ptr<platform::StagedFile> close()
    {
        finish();
        file_->close();
        return std::move(file_);
    }

protected:
    /// For a writer that passes its frames on to another, and overrides close().
    Writer() = default;

    explicit Writer(std::unique_ptr<platform::StagedFile> file) : file_(std::move(file)) {}

    platform::StagedFile& file() const { return *file_; }
    virtual void finish() {}

    /// Starts again with an empty file. Returns the old one, closed, which can still be read at its staging path.
    std::unique_ptr<platform::StagedFile> restart()
    {
        file_->close();
        return std::exchange(file_, std::make_unique<platform::StagedFile>(file_->path()));
    }

private:
    std::unique_ptr<platform::StagedFile> file_;
};

/// The error for frames that do not fit in one file.
inline Error needsSeveralFiles(const std::string& path, std::string_view reason)
{
    return {ErrorKind::Usage, "\"{}\" cannot hold {}. Put {{index}} or {{name}} in its name, for one file per frame.",
            path, reason};
}

inline Error needsSeveralFiles(const std::string& path, int frameCount)
{
    const bool isEndless = frameCount > FrameSource::unknownCount / 2;
    return needsSeveralFiles(path, isEndless ? "a camera's frames" : fmt::format("{} frames", frameCount));
}

} // namespace ocellus::io
