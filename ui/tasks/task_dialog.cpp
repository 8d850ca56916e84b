#include "ui/tasks/task_dialog.h"

#include "engine/core/error.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace ocellus {

TaskDialog::TaskDialog(QWidget* parent)
    : QDialog(parent), status_(makeParagraph({}, Role::Dim)), progress_(new QProgressBar),
      stop_(new QPushButton(tr("&Stop")))
{
    progress_->setTextVisible(false);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    stop_->setAutoDefault(false);
    connect(stop_, &QPushButton::clicked, this, [this] { thread_.request_stop(); });
}

void TaskDialog::layOut(QBoxLayout* content, std::vector<QWidget*> controls)
{
    controls_ = std::move(controls);
    content->addWidget(progress_);
    content->addWidget(status_);
    setLayout(content);
    setBusy(false);
}

void TaskDialog::done(int result)
{
    QDialog::done(result);
    isClosed_ = true;
    thread_.request_stop();
    if (!thread_.joinable())
        deleteLater();
}

void TaskDialog::start(Work work)
{
    progress_->setRange(0, 0);
    status_->clear();
    setRole(*status_, Role::Dim);
    setBusy(true);
    thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
        try {
            postTo(this, [this, words = work(stop)] { finish(words, false); });
        } catch (...) {
            postTo(this, [this, words = QString(currentError().what())] { finish(words, true); });
        }
    });
}

void TaskDialog::complain(const QString& words)
{
    status_->setText(words);
    setRole(*status_, Role::Problem);
}

void TaskDialog::say(const QString& words)
{
    postTo(this, [this, words] { status_->setText(words); });
}

void TaskDialog::advanceTo(int done, int total)
{
    postTo(this, [this, done, total] {
        progress_->setRange(0, total);
        progress_->setValue(done);
    });
}

void TaskDialog::finish(const QString& words, bool hasFailed)
{
    thread_.join();
    status_->setText(words);
    if (hasFailed)
        complain(words);
    setBusy(false);
    if (isClosed_)
        deleteLater();
}

void TaskDialog::setBusy(bool busy)
{
    for (QWidget* control : controls_)
        control->setEnabled(!busy);
    stop_->setEnabled(busy);
    progress_->setVisible(busy);
}

} // namespace ocellus
