#include "ui/workspace/kernel_sheet.h"

#include "engine/core/file_version.h"
#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/sandbox/kernel_text.h"
#include "ui/workspace/chores.h"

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

KernelSheet::KernelSheet(std::string path, Chores& keeper) : path_(std::move(path)), keeper_(keeper)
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
    isDraftKept_ = false;
    if (text == saved_)
        dropDraft();
    else
        draft_ = std::move(text);
}

void KernelSheet::keepDraftAside()
{
    if (!draft_ || std::exchange(isDraftKept_, true))
        return;
    keeper_.postSafeguard([aside = asidePath(), text = *draft_] {
        std::error_code ignored;
        fs::create_directories(fs::path(aside).parent_path(), ignored);
        write(aside, text);
    });
}

void KernelSheet::save()
{
    write(path_, text());
    saved_ = text();
    problem_.clear();
    stamps_[path_] = fileVersionOf(path_);
    dropDraft();
}

void KernelSheet::dropDraft()
{
    keeper_.post([aside = asidePath()] {
        std::error_code ignored;
        fs::remove(aside, ignored);
    });
    draft_.reset();
    isOvertaken_ = false;
}

void KernelSheet::watchToo(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        if (!stamps_.contains(path))
            stamps_[path] = fileVersionOf(path);
    }
}

bool KernelSheet::refresh()
{
    bool hasChanged = false;
    for (auto& [path, stamp] : stamps_) {
        const std::string now = fileVersionOf(path);
        hasChanged |= std::exchange(stamp, now) != now;
    }
    if (hasChanged)
        read();
    return hasChanged;
}

} // namespace ocellus
