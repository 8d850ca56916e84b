#include "ui/controllers/kernel_document.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/platform/file_version.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"
#include "engine/sandbox/kernel_text.h"
#include "ui/model/serial_task_queue.h"

#include <filesystem>

namespace ocellus::controllers {
namespace {

namespace fs = std::filesystem;

void write(const std::string& path, const std::string& text)
{
    platform::StagedFile file(path);
    file.append(text);
    file.commit();
}

} // namespace

KernelDocument::KernelDocument(std::string path, model::SerialTaskQueue& autosaveQueue)
    : path_(std::move(path)), autosaveQueue_(autosaveQueue)
{
    addWatchedFiles({path_});
    read();
    try {
        setText(sandbox::readKernelText(autosavePath()));
    } catch (const Error&) {
        return; // Usually there is no autosave.
    }
}

std::string KernelDocument::autosavePath() const
{
    return platform::dataFolder("drafts") + "/" + digestOf(absolutePath(path_)) + ".cl";
}

void KernelDocument::read()
{
    try {
        const std::string before = std::exchange(saved_, sandbox::readKernelText(path_));
        hasConflict_ = draft_ && (hasConflict_ || before != saved_);
        problem_.clear();
        if (draft_ == saved_)
            discardDraft();
    } catch (const Error& error) {
        problem_ = error.what();
    }
}

void KernelDocument::setText(std::string text)
{
    isAutosaved_ = false;
    if (text == saved_)
        discardDraft();
    else
        draft_ = std::move(text);
}

void KernelDocument::autosave()
{
    if (!draft_ || std::exchange(isAutosaved_, true))
        return;
    autosaveQueue_.postAutosave([file = autosavePath(), text = *draft_] {
        std::error_code ignored;
        fs::create_directories(folderOf(file), ignored);
        write(file, text);
    });
}

void KernelDocument::save()
{
    write(path_, text());
    saved_ = text();
    problem_.clear();
    versions_[path_] = platform::fileVersionOf(path_);
    discardDraft();
}

void KernelDocument::discardDraft()
{
    autosaveQueue_.post([file = autosavePath()] {
        std::error_code ignored;
        fs::remove(file, ignored);
    });
    draft_.reset();
    hasConflict_ = false;
}

void KernelDocument::addWatchedFiles(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        if (!versions_.contains(path))
            versions_[path] = platform::fileVersionOf(path);
    }
}

bool KernelDocument::refresh()
{
    bool hasChanged = false;
    for (auto& [path, version] : versions_) {
        const std::string now = platform::fileVersionOf(path);
        hasChanged |= std::exchange(version, now) != now;
    }
    if (hasChanged)
        read();
    return hasChanged;
}

} // namespace ocellus::controllers
