#include "engine/io/folder_listing.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/io/file_type.h"
#include "engine/io/unsupported_formats.h"
#include "engine/io/zarr/zarr_reader.h"

#include <algorithm>
#include <filesystem>

namespace ocellus::io {
namespace {

FileType typeOrOther(const std::string& path)
{
    try {
        return typeOfFile(platform::InputFile(path));
    } catch (const Error&) {
        return FileType::Other;
    }
}

} // namespace

FolderListing::FolderListing(const std::string& folder)
{
    namespace fs = std::filesystem;
    constexpr int maxDicomDepth = 8; // The standard's limit
    std::error_code error;
    const int maxDepth = isDicomFile(joinPath(folder, "DICOMDIR")) ? maxDicomDepth : 0;
    for (fs::recursive_directory_iterator entry(folder, error); entry != end(entry); entry.increment(error)) {
        const std::string path = pathText(entry->path());
        const bool isHidden = fileNameOf(path).starts_with('.');
        if (isHidden || entry.depth() >= maxDepth)
            entry.disable_recursion_pending();
        if (isHidden || fileNameOf(path) == "DICOMDIR")
            continue;
        std::error_code ignored;
        // A damaged file with an image's extension counts, so that it is reported instead of silently skipped.
        if (entry->is_directory(ignored)) {
            if (platform::extensionOf(path) == ".zarr" && isZarr(path))
                images.push_back(path);
        } else if (isDicomFile(path)) {
            dicom.push_back(path);
        } else if (entry.depth() == 0 && (hasImageExtension(path) || isImageType(typeOrOther(path)))) {
            images.push_back(path);
        }
    }
    if (error)
        throw Error(ErrorKind::File, "{}", error.message());
    if (images.empty() && dicom.empty())
        throw noImagesIn(folder);
    std::ranges::sort(images, naturalLess);
    std::ranges::sort(dicom, naturalLess);
}

bool isDicomFile(const std::string& path)
{
    // Not looking into files that are named as something else saves opening each image of a large folder twice.
    return (!hasImageExtension(path) || platform::extensionOf(path) == ".dcm") && typeOrOther(path) == FileType::Dicom;
}

bool isMarkedAsDicom(const std::string& path)
{
    return hasImageExtension(path) || hasDicomPreamble(platform::InputFile(path).head(signatureBytes));
}

Error noImagesIn(const std::string& folder)
{
    namespace fs = std::filesystem;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        try {
            if (const auto format =
                    unsupportedFormatOf(platform::InputFile(entry.path().string()).head(signatureBytes))) {
                return format->toError(fmt::format("the folder holds no images that can be read: \"{}\" is",
                                                   entry.path().filename().string()));
            }
        } catch (const Error&) {
            continue; // A subfolder, or an unreadable file
        }
    }
    return {ErrorKind::File, "{}", error ? error.message() : "the folder holds no images"};
}

} // namespace ocellus::io
