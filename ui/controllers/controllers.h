#pragma once

#include "ui/controllers/batch_counter.h"
#include "ui/controllers/export_controller.h"
#include "ui/controllers/group_scan.h"
#include "ui/controllers/measurement_scan.h"
#include "ui/controllers/object_scan.h"
#include "ui/controllers/preview_controller.h"
#include "ui/controllers/region_scan.h"

namespace ocellus::controllers {

/// Owns and connects the window's controllers. Panels take only the ones that they use.
struct Controllers {
    Controllers(model::Workspace& workspace, const std::string& deviceSpec);
    ~Controllers();
    Controllers(const Controllers&) = delete;
    Controllers& operator=(const Controllers&) = delete;

    KernelManager kernels;
    DeviceController devices;
    ObjectScan objectScan;
    MeasurementScan measurementScan;
    GroupScan groupScan;
    RegionScan regionScan;
    BatchCounter batchCounter;
    CameraController cameras;
    PreviewController previews;
    ExportController exports;
};

} // namespace ocellus::controllers
