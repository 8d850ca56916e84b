#include "engine/platform/new_file.h"

#include <filesystem>

namespace ocellus::platform {

NewFile::NewFile(std::string path) : path_(std::move(path))
{
    try {
        handle_.emplace(path_, FileHandle::Mode::Create);
    } catch (const FileError& error) {
        if (error.code() == std::errc::file_exists)
            throw Error(ErrorKind::File, "it exists already. Choose another name.");
        if (error.code() == std::errc::no_such_file_or_directory)
            throw Error(ErrorKind::File, "its folder does not exist");
        throw;
    }
}

NewFile::~NewFile()
{
    handle_.reset();
    if (std::error_code ignored; std::filesystem::file_size(path_, ignored) == 0)
        std::filesystem::remove(path_, ignored);
}

} // namespace ocellus::platform
