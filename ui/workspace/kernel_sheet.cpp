#include "ui/workspace/kernel_sheet.h"

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/sandbox/kernel_text.h"

#include <filesystem>

namespace ocellus {
namespace {

namespace fs = std::filesystem;

void write(const std::string& path, const std::string& text)
{
    StagedFile file(path);
    file.append(text);
    file.commit();
}

} // namespace

KernelSheet::KernelSheet(std::string path) : path_(std::move(path))
{
    watchToo({path_});
    read();
    try {
        type(readKernelText(asidePath()));
    } catch (const Error&) {
        return; // As a rule there is none.
    }
}

std::string KernelSheet::asidePath() const
{
    return dataFolder("drafts") + "/" + digestOf(fs::absolute(path_).string()) + ".cl";
}

void KernelSheet::read()
{
    try {
        const std::string before = std::exchange(saved_, readKernelText(path_));
        isOvertaken_ = draft_ && (isOvertaken_ || before != saved_);
        problem_.clear();
        if (draft_ == saved_)
            dropDraft();
    } catch (const Error& error) {
        problem_ = error.what();
    }
}

void KernelSheet::type(std::string text)
{
    if (text == saved_)
        dropDraft();
    else
        draft_ = std::move(text);
}

void KernelSheet::keepDraftAside() const
{
    if (!draft_)
        return;
    std::error_code ignored;
    fs::create_directories(dataFolder("drafts"), ignored);
    write(asidePath(), *draft_);
}

void KernelSheet::save()
{
    write(path_, text());
    saved_ = text();
    problem_.clear();
    stamps_[path_] = stampOf(path_);
    dropDraft();
}

void KernelSheet::dropDraft()
{
    std::error_code ignored;
    fs::remove(asidePath(), ignored);
    draft_.reset();
    isOvertaken_ = false;
}

void KernelSheet::watchToo(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        if (!stamps_.contains(path))
            stamps_[path] = stampOf(path);
    }
}

bool KernelSheet::refresh()
{
    bool hasChanged = false;
    for (auto& [path, stamp] : stamps_) {
        const std::string now = stampOf(path);
        hasChanged |= std::exchange(stamp, now) != now;
    }
    if (hasChanged)
        read();
    return hasChanged;
}

} // namespace ocellus
