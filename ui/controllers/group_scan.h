#pragma once

#include "ui/controllers/scan_results.h"
#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"
#include "ui/render/group_plots.h"

namespace ocellus::controllers {

/// Measures every source in the background and compares their groups, while a panel requests it.
class GroupScan : public QObject {
    Q_OBJECT

public:
    GroupScan(model::Workspace& workspace, DeviceController& devices);
    ~GroupScan() override { compareStop_.request_stop(); }

    void setRequested(bool isRequested);
    void setPaused(bool isPaused) { scanner_.setPaused(isPaused); }

    /// Of the first compared column. Null until every source has been measured.
    const std::shared_ptr<const render::GroupPlots>& plots() const { return plots_; }

    int framesDone() const { return static_cast<int>(frames_.size()); }

    /// Why there are no plots, or which frames they lack. Empty if nothing went wrong.
    QString problem() const { return compareProblem_.isEmpty() ? scanProblem_ : compareProblem_; }

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();
    void compare();

    model::Workspace& workspace_;
    InputOverrides overrides_;
    bool isRequested_ = false;
    std::size_t nextSource_ = 0;
    int framesBeforeSource_ = 0;
    std::vector<ScannedFrame> frames_;
    std::shared_ptr<const render::GroupPlots> plots_;
    QString scanProblem_, compareProblem_;
    std::stop_source compareStop_;
    SourceScanner scanner_;
    TaskQueue comparer_;
};

} // namespace ocellus::controllers
