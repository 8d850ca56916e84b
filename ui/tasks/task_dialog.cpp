#include "ui/tasks/task_dialog.h"

#include "engine/base/error.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace ocellus::tasks {

TaskDialog::TaskDialog(QWidget* parent)
    : QDialog(parent), status_(widgets::makeWrappedLabel({}, widgets::Role::Dim)), progress_(new QProgressBar),
      stop_(new QPushButton(tr("&Stop")))
{
    progress_->setTextVisible(false);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    stop_->setAutoDefault(false);
    connect(stop_, &QPushButton::clicked, this, [this] { thread_.request_stop(); });
}

void TaskDialog::setUpLayout(QBoxLayout* content, std::vector<QWidget*> controls)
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
    widgets::setRole(*status_, widgets::Role::Dim);
    setBusy(true);
    thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
        try {
            model::postTo(this, [this, message = work(stop)] { finish(message, false); });
        } catch (...) {
            model::postTo(this, [this, message = QString(currentError().what())] { finish(message, true); });
        }
    });
}

void TaskDialog::showError(const QString& message)
{
    status_->setText(message);
    widgets::setRole(*status_, widgets::Role::Problem);
}

void TaskDialog::setStatus(const QString& message)
{
    model::postTo(this, [this, message] { status_->setText(message); });
}

void TaskDialog::setProgress(int done, int total)
{
    model::postTo(this, [this, done, total] {
        progress_->setRange(0, total);
        progress_->setValue(done);
    });
}

void TaskDialog::finish(const QString& message, bool hasFailed)
{
    thread_.join();
    status_->setText(message);
    if (hasFailed)
        showError(message);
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

} // namespace ocellus::tasks
