#pragma once

#include "engine/data/frame.h"
#include "engine/data/input.h"

#include <vector>

namespace ocellus::io {

/// How a file's pages map to channels, slices and time points.
struct Hyperstack {
    int channels = 1;
    int slices = 1;
    int times = 1;
    std::vector<int> pages; ///< The page of each plane, indexed by indexOf()

    /// For regularly ordered pages. `order` has each of 'c', 'z' and 't' once, fastest-varying first.
    static Hyperstack inOrder(int channels, int slices, int times, std::string_view order);

    std::size_t indexOf(int channel, int slice, int time) const
    {
        return (static_cast<std::size_t>(time) * slices + slice) * channels + channel;
    }
};

/// One series of a file: where its planes are, and what the file says about them.
struct StoredSeries {
    Hyperstack planes;
    std::string name;
    std::vector<Channel> channels; ///< May be shorter than the number of channels
    std::optional<double> frameInterval;
    Acquisition acquisition;
    std::vector<double> times; ///< Seconds from the first time point to each. If empty, they are `frameInterval` apart.
    std::string identity;      ///< For a series that several files lead to: the same from each of them

    /// Sets `times`, and `frameInterval` to their mean step. Does nothing and returns false unless there is a time for
    /// each of several time points, and they increase.
    bool setTimes(const std::vector<double>& seconds);
};

/// What a reader returns for a file.
struct OpenedFile {
    std::shared_ptr<FrameSource> pages;
    std::vector<StoredSeries> series;      ///< Empty if the file states no axes. Its pages then count as time.
    bool isCalibrated = false;             ///< Its frames have a pixel size
    int channelsPerPage = 1;               ///< Of samples that are separate measurements. RGB counts as one.
    std::vector<std::string> furtherFiles; ///< That its pages or metadata come from
};

/// The frames that a selection takes from one series.
struct SelectedSeries {
    std::shared_ptr<FrameSource> frames; ///< Slices vary fastest, then time points
    SeriesInfo all;                      ///< The series before the selection
    std::optional<int> number;           ///< Set if the file holds several series
    int slices = 1;                      ///< As in FrameOrigin
};

/// The chosen series, or all of them. Throws if the file has no such series, channel or time point.
std::vector<SelectedSeries> selectSeries(const OpenedFile& file, const PlaneSelection& choice);

} // namespace ocellus::io
