#pragma once

#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"
#include "ui/render/region_plots.h"

namespace ocellus::controllers {

/// Measures the regions of interest in every frame of the current source, while a panel requests it.
class RegionScan : public QObject {
    Q_OBJECT

public:
    RegionScan(model::Workspace& workspace, DeviceController& devices);

    void setRequested(bool isRequested);
    void setPaused(bool isPaused) { scanner_.setPaused(isPaused); }

    /// By frame number, for the frames scanned so far.
    const render::RegionPlots& plots() const { return plots_; }

Q_SIGNALS:
    void changed();

private:
    void restart();
    void scan();
    Pipeline neededSteps() const;

    model::Workspace& workspace_;
    std::vector<Region> regions_;
    Pipeline steps_;
    bool isRequested_ = false;
    render::RegionPlots plots_;
    SourceScanner scanner_;
};

} // namespace ocellus::controllers
