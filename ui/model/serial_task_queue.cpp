#include "ui/model/serial_task_queue.h"

#include "engine/base/error.h"
#include "ui/model/qt_support.h"
#include "ui/model/workspace.h"

namespace ocellus::model {

void SerialTaskQueue::post(std::function<void()> task)
{
    post(std::move(task), "%1");
}

void SerialTaskQueue::postAutosave(std::function<void()> task)
{
    post(std::move(task), Workspace::tr("Unsaved work would not survive a crash. %1"));
}

void SerialTaskQueue::post(std::function<void()> task, const QString& messageFormat)
{
    worker_.post([this, task = std::move(task), messageFormat] {
        try {
            task();
        } catch (...) {
            postTo(&receiver_, [this, message = messageFormat.arg(currentError().what())] {
                Q_EMIT workspace_.errorOccurred(message);
            });
        }
    });
}

void SerialTaskQueue::waitForAll()
{
    worker_.waitForAll();
}

} // namespace ocellus::model
