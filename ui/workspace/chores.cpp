#include "ui/workspace/chores.h"

#include "engine/core/error.h"
#include "ui/workspace/qt_support.h"
#include "ui/workspace/workspace.h"

namespace ocellus {

void Chores::post(std::function<void()> task)
{
    post(std::move(task), "%1");
}

void Chores::postSafeguard(std::function<void()> task)
{
    post(std::move(task), Workspace::tr("Unsaved work would not survive a crash. %1"));
}

void Chores::post(std::function<void()> task, const QString& wording)
{
    worker_.post([this, task = std::move(task), wording] {
        try {
            task();
        } catch (...) {
            postTo(&receiver_,
                   [this, message = wording.arg(currentError().what())] { Q_EMIT workspace_.problemArose(message); });
        }
    });
}

void Chores::waitForAll()
{
    worker_.run([] {}).wait();
}

} // namespace ocellus
