#pragma once

#include <QDialog>

#include <thread>

class QBoxLayout;
class QLabel;
class QProgressBar;

namespace ocellus {

/// A dialog that does long work on a thread of its own. It deletes itself once it is closed and that has ended.
class TaskDialog : public QDialog {
    Q_OBJECT

public:
    void done(int result) override;

protected:
    /// It runs on the thread, and returns what to say at its end. It may outlive a subclass, so it must reach that only
    /// through postTo.
    using Work = std::function<QString(const std::stop_token&)>;

    explicit TaskDialog(QWidget* parent);

    /// Puts the content above the progress and the status. `controls` are disabled during the work.
    void setUpLayout(QBoxLayout* content, std::vector<QWidget*> controls);
    QPushButton* stopButton() const { return stop_; }

    void start(Work work);
    void showError(const QString& message);

    /// Both are for any thread.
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
    std::jthread thread_; ///< Last, so that it ends before the rest goes
};

} // namespace ocellus
