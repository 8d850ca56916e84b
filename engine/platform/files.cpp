#include "engine/platform/files.h"

#include "engine/base/text.h"
#include "engine/platform/environment.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>

namespace ocellus::platform {

namespace fs = std::filesystem;

namespace {

fs::path appFolder(const char* variable, const char* underHome)
{
    const fs::path folder = environmentVariable(variable).value_or("");
    return (folder.empty() ? fs::path(homeFolder()) / underHome : folder) / "ocellus";
}

std::string nextStagingPath(const std::string& target)
{
    static std::atomic<unsigned> serial = 0;
    return fs::path(target).replace_filename(fmt::format(".ocellus-{}-{}.part", ::getpid(), serial++));
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(const std::string& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    if (descriptor_ < 0)
        throw Error(ErrorKind::File, "{}", errnoMessage());
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(descriptor_);
        throw Error(ErrorKind::File, "it is not a regular file");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
}

InputFile::~InputFile()
{
    ::close(descriptor_);
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> into) const
{
    while (!into.empty()) {
        const ssize_t count = ::pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
        if (count < 0)
            throw Error(ErrorKind::File, "{}", errnoMessage());
        if (count == 0)
            throw Error(ErrorKind::File, "the file is cut short");
        offset += static_cast<std::uint64_t>(count);
        into = into.subspan(static_cast<std::size_t>(count));
    }
}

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

StagedFile::StagedFile(std::string path, Kind kind) : path_(std::move(path)), kind_(kind)
{
    std::error_code ignored;
    const fs::file_status existing = fs::status(path_, ignored);
    if (kind == Kind::Folder && fs::exists(existing) && !fs::is_directory(existing))
        throw failure("it is not a folder");
    if (kind == Kind::File && fs::exists(existing) && !fs::is_regular_file(existing))
        throw failure(fs::is_directory(existing) ? "it is a folder" : "it is not a regular file");

    // Replace the file that a link leads to, and keep the link.
    target_ = fs::exists(existing) ? fs::canonical(path_).string() : path_;
    const auto create = [this] {
        if (kind_ == Kind::Folder)
            return ::mkdir(stagingPath_.c_str(), ACCESSPERMS) == 0;
        stream_ = std::fopen(stagingPath_.c_str(), "wbxe");
        return stream_ != nullptr;
    };
    bool isCreated = false;
    do {
        stagingPath_ = nextStagingPath(target_);
        isCreated = create();
    } while (!isCreated && errno == EEXIST);
    if (!isCreated)
        throw failure(errno == ENOENT ? "its folder does not exist" : errnoMessage());
    if (fs::exists(existing))
        fs::permissions(stagingPath_, existing.permissions() | fs::perms::owner_write, ignored);
}

StagedFile::~StagedFile()
{
    if (stream_)
        std::fclose(stream_);
    if (std::error_code ignored; !stagingPath_.empty())
        fs::remove_all(stagingPath_, ignored);
}

void StagedFile::append(std::span<const std::byte> bytes)
{
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size())
        throw failure(errnoMessage());
}

void StagedFile::overwrite(std::uint64_t offset, std::string_view text)
{
    if (std::fflush(stream_) != 0 ||
        ::pwrite(::fileno(stream_), text.data(), text.size(), static_cast<off_t>(offset)) != std::ssize(text))
        throw failure(errnoMessage());
}

void StagedFile::close()
{
    if (kind_ == Kind::Folder) {
        // One call for the file system costs less than one for each of many small files.
        const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(stagingPath_.c_str()), ::closedir);
        if (!folder || ::syncfs(::dirfd(folder.get())) != 0)
            throw failure(errnoMessage());
    }
    if (!stream_)
        return;
    if (std::fflush(stream_) != 0 || ::fsync(::fileno(stream_)) != 0 ||
        std::fclose(std::exchange(stream_, nullptr)) != 0)
        throw failure(errnoMessage());
}

void StagedFile::commit()
{
    close();
    if (std::error_code ignored; kind_ == Kind::Folder && fs::exists(target_, ignored))
        replaceFolder();
    else if (std::rename(stagingPath_.c_str(), target_.c_str()) != 0)
        throw failure(errnoMessage());
    stagingPath_.clear();
}

// A rename cannot replace a folder that has contents, so the old one is first moved aside.
void StagedFile::replaceFolder()
{
    const std::string old = nextStagingPath(target_);
    if (std::rename(target_.c_str(), old.c_str()) != 0)
        throw failure(errnoMessage());
    if (std::rename(stagingPath_.c_str(), target_.c_str()) != 0) {
        const std::string cause = errnoMessage();
        std::rename(old.c_str(), target_.c_str());
        throw failure(cause);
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
    std::error_code unusable;
    path_ = fs::temp_directory_path(unusable) / "ocellus-XXXXXX";
    if (unusable || !::mkdtemp(path_.data()))
        throw Error(ErrorKind::File, "Cannot make a temporary folder: {}",
                    unusable ? unusable.message() : errnoMessage());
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
    return fs::path(path).stem();
}

std::string fileStampOf(const std::string& path)
{
    std::error_code absent;
    return fmt::format("{} {}", std::filesystem::last_write_time(path, absent).time_since_epoch().count(),
                       std::filesystem::file_size(path, absent));
}

std::string cacheFolder(std::string_view name)
{
    return appFolder("XDG_CACHE_HOME", ".cache") / name;
}

std::string dataFolder(std::string_view name)
{
    return appFolder("XDG_DATA_HOME", ".local/share") / name;
}

} // namespace ocellus::platform
