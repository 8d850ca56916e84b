#pragma once

#include <QDialog>

#include <thread>

class QBoxLayout;
class QLabel;
class QProgressBar;

namespace ocellus::tasks {

/// Base class for dialogs that run a long task on their own thread, with a progress bar and a Stop button. Deletes
/// itself once it is closed and the task has ended.
class TaskDialog : public QDialog {
    Q_OBJECT

public:
    void done(int result) override;

protected:
    /// Runs on the thread and returns the final status message. It may outlive the subclass's members, so it must
    /// access them only through postTo().
    using Work = std::function<QString(const std::stop_token&)>;

    explicit TaskDialog(QWidget* parent);

    /// Puts `content` above the progress bar and the status. `controls` are disabled while the task runs.
    void setUpLayout(QBoxLayout* content, std::vector<QWidget*> controls);
    QPushButton* stopButton() const { return stop_; }

    void start(Work work);
    void showError(const QString& message);

    /// Both are thread-safe.
    void setStatus(const QString& message);
    void setProgress(int done, int total);

private:
    void finish(const QString& message, bool hasFailed);
    void setBusy(bool busy);

    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* stop_;
    std::vector<QWidget*> controls_;
    bool isClosed_ = false;
    std::jthread thread_; ///< Declared last, so that it joins before the other members are destroyed
};

} // namespace ocellus::tasks
