#pragma once

#include "engine/core/files.h"
#include "engine/core/frame.h"

namespace ocellus {

/// Writes frames into one file, aside. Errors name the file.
class Writer {
public:
    explicit Writer(const std::string& path) : file_(std::make_unique<StagedFile>(path)) {}
    virtual ~Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    virtual void write(const FrameResult& result) = 0;

    /// The file, complete and on the disk, but not yet under its name. The writer is then spent.
    std::unique_ptr<StagedFile> close()
    {
        finish();
        file_->close();
        return std::move(file_);
    }

protected:
    StagedFile& file() const { return *file_; }
    virtual void finish() {}

private:
    std::unique_ptr<StagedFile> file_;
};

/// For frames that one file cannot hold.
inline Error needsSeveralFiles(const std::string& path, std::string_view reason)
{
    return {ErrorKind::Usage, "\"{}\" cannot hold {}. Put {{index}} or {{name}} in its name, for one file a frame.",
            path, reason};
}

} // namespace ocellus
