#include "engine/io/tiff_file.h"

#include <array>
#include <cstdio>
#include <memory>

namespace ocellus {
namespace {

int keepMessage(TIFF* /*file*/, void* lastError, const char* /*module*/, const char* format, va_list arguments)
{
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    *static_cast<std::string*>(lastError) = message.data();
    return 1;
}

int dropMessage(TIFF* /*file*/, void* /*unused*/, const char* /*module*/, const char* /*format*/, va_list /*arguments*/)
{
    return 1;
}

} // namespace

TiffFile::TiffFile(const std::string& path, const char* mode)
{
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options)
        throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, &lastError_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), dropMessage, nullptr);
    handle_ = TIFFOpenExt(path.c_str(), mode, options.get());
    require(handle_ != nullptr);
}

TiffFile::~TiffFile()
{
    TIFFClose(handle_);
}

void TiffFile::require(bool succeeded) const
{
    if (!succeeded)
        throw Error(Fault::File, "the TIFF is damaged or cut short ({})",
                    lastError_.empty() ? "no reason given" : lastError_);
}

} // namespace ocellus
