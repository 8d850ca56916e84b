#include "ui/controllers/controllers.h"

#include "ui/model/workspace.h"

namespace ocellus::controllers {

Controllers::Controllers(model::Workspace& workspace, const std::string& deviceSpec)
    : kernels(workspace), devices(workspace, kernels, deviceSpec), objectScan(workspace, devices),
      measurementScan(workspace, devices), groupScan(workspace, devices), regionScan(workspace, devices),
      batchCounter(workspace, devices), cameras(workspace),
      previews(workspace, devices, kernels, measurementScan, cameras), exports(workspace, devices, kernels)
{
    // Scans give way to exports, and continue on a new device from the frame that they had reached.
    const auto updateScans = [this] {
        const bool isPaused = exports.isExporting() || !devices.currentDevice();
        objectScan.setPaused(isPaused);
        measurementScan.setPaused(isPaused);
        groupScan.setPaused(isPaused);
        regionScan.setPaused(isPaused);
    };
    QObject::connect(&devices, &DeviceController::opened, &exports, updateScans);
    QObject::connect(&devices, &DeviceController::noDevice, &exports, updateScans);
    QObject::connect(&exports, &ExportController::exportsStarted, &exports, updateScans);
    QObject::connect(&exports, &ExportController::exportsEnded, &exports, updateScans);

    QObject::connect(&previews, &PreviewController::previewChanged, &batchCounter, [this, &workspace] {
        if (previews.preview() && previews.isUpToDate() && workspace.frameCount() == 1 && !workspace.viewState().step)
            batchCounter.setFromPreview(workspace.currentSource()->id(), previews.preview()->result.detections);
    });
}

// The engine's threads call back into every controller, so they must stop first.
Controllers::~Controllers()
{
    previews.live().stop();
    exports.cancelExports();
    batchCounter.cancel();
    objectScan.setPaused(true);
    measurementScan.setPaused(true);
    groupScan.setPaused(true);
    regionScan.setPaused(true);
    devices.shutDown();
}

} // namespace ocellus::controllers
