#pragma once

#include "engine/analysis/drift.h"
#include "ui/render/group_plots.h"
#include "ui/render/pdf_pages.h"
#include "ui/render/region_plots.h"

// The charts of a report. Each function adds one section to the pages.

namespace ocellus::render {

/// The histogram of sizes, beside their statistics.
void addDistribution(PdfPages& pages, const analysis::Population& population);

/// The mean size and the count, frame by frame.
void addTimeSeries(PdfPages& pages, const analysis::Population& population);

void addDrift(PdfPages& pages, std::span<const analysis::Drift> drifts, const UnitScale& scale);

/// The mean squared displacement against the lag. Adds nothing if there are too few lags.
void addSquaredDisplacements(PdfPages& pages, const analysis::Trajectories& trajectories, const UnitScale& scale);

/// Box plots, histograms and a table.
void addComparison(PdfPages& pages, const GroupPlots& plots);

/// A chart for each channel.
void addRegionPlots(PdfPages& pages, const RegionPlots& plots);

} // namespace ocellus::render
