#include "engine/platform/files.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/platform/conventions.h"
#include "engine/platform/file_system.h"

#include <random>

namespace ocellus::platform {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t stagingBufferBytes = 1 << 16;

std::string stagingPathBeside(const std::string& target)
{
    return joinPath(folderOf(target), fmt::format(".ocellus-{}.part", randomName()));
}

} // namespace

std::string InputFile::head(std::size_t count) const
{
    std::string bytes(std::min<std::uint64_t>(count, size_), '\0');
    read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::string InputFile::all(std::size_t limit) const
{
    if (size_ > limit)
        throw Error(ErrorKind::File, "it has {}, and the limit is {}", formatBytes(size_), formatBytes(limit));
    return head(size_);
}

void StagedFile::whileWriting(const auto& action)
{
    try {
        action();
    } catch (const FileError& error) {
        throw failure(error.code() == std::errc::no_such_file_or_directory ? "its folder does not exist"
                                                                           : error.what());
    }
}

StagedFile::StagedFile(std::string path, Kind kind) : path_(std::move(path)), kind_(kind)
{
    std::error_code ignored;
    const fs::file_status existing = fs::status(path_, ignored);
    if (kind == Kind::Folder && fs::exists(existing) && !fs::is_directory(existing))
        throw failure("it is not a folder");
    if (kind == Kind::File && fs::exists(existing) && !fs::is_regular_file(existing))
        throw failure(fs::is_directory(existing) ? "it is a folder" : "it is not a regular file");

    // Replace the file that a link leads to, and keep the link.
    target_ = fs::exists(existing) ? realPath(path_) : path_;
    whileWriting([&] {
        if (fs::exists(existing))
            checkReplaceable(target_);
        stagingPath_ = stagingPathBeside(target_);
        if (kind_ == Kind::Folder)
            createFolder(stagingPath_, FolderAccess::Default);
        else
            handle_.emplace(stagingPath_, FileHandle::Mode::Create);
    });
    if (fs::exists(existing))
        copyPermissions(target_, stagingPath_);
}

StagedFile::~StagedFile()
{
    handle_.reset();
    if (std::error_code ignored; !stagingPath_.empty())
        fs::remove_all(stagingPath_, ignored);
}

void StagedFile::append(std::span<const std::byte> bytes)
{
    if (buffer_.size() + bytes.size() <= stagingBufferBytes) {
        buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
        return;
    }
    flush();
    whileWriting([&] { handle_->write(size_, bytes); });
    size_ += bytes.size();
}

void StagedFile::flush()
{
    whileWriting([this] { handle_->write(size_, buffer_); });
    size_ += buffer_.size();
    buffer_.clear();
}

void StagedFile::overwrite(std::uint64_t offset, std::string_view text)
{
    flush();
    whileWriting([&] { handle_->write(offset, std::as_bytes(std::span(text))); });
}

void StagedFile::close()
{
    if (isClosed_)
        return;
    if (kind_ == Kind::Folder) {
        whileWriting([this] { syncFolder(stagingPath_); });
    } else {
        flush();
        whileWriting([this] { handle_->sync(); });
        handle_.reset();
        buffer_.shrink_to_fit(); // A run may keep thousands of closed files until its end.
    }
    isClosed_ = true;
}

void StagedFile::commit()
{
    close();
    whileWriting([this] {
        if (std::error_code ignored; kind_ == Kind::Folder && fs::exists(target_, ignored))
            replaceFolder();
        else
            renameOver(stagingPath_, target_);
    });
    stagingPath_.clear();
}

// A rename cannot replace a folder that has contents, so the old one is first moved aside.
void StagedFile::replaceFolder()
{
    const std::string old = stagingPathBeside(target_);
    renameOver(target_, old);
    try {
        renameOver(stagingPath_, target_);
    } catch (const FileError&) {
        renameOver(old, target_);
        throw;
    }
    std::error_code ignored;
    fs::remove_all(old, ignored);
}

Error StagedFile::failure(std::string_view cause) const
{
    return {ErrorKind::File, "Cannot write \"{}\": {}", path_, cause};
}

TemporaryFolder::TemporaryFolder()
{
    try {
        std::error_code unusable;
        path_ = pathText(fs::temp_directory_path(unusable) / ("ocellus-" + randomName()));
        if (unusable)
            throw FileError(unusable);
        createFolder(path_, FolderAccess::OnlyThisUser);
    } catch (const FileError& error) {
        throw error.withContext("Cannot make a temporary folder");
    }
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string extensionOf(const std::string& path)
{
    return toLower(fs::path(path).extension().string());
}

std::string stemOf(const std::string& path)
{
    return fs::path(path).stem().string();
}

std::string fileStampOf(const std::string& path)
{
    std::error_code absent;
    return fmt::format("{} {}", modificationTimeOf(path).value_or(std::chrono::microseconds()).count(),
                       fs::file_size(path, absent));
}

std::string comparablePath(const std::string& path)
{
    return conventions().ignoresCaseOfFileNames ? toLower(path) : path;
}

std::string randomName()
{
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

} // namespace ocellus::platform
