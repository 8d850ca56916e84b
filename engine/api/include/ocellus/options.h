#pragma once

#include <ocellus/result.h>

#include <map>

namespace ocellus::api {

/// The paths of files and folders, or an array whose axes are as in a .npy file. No path means a workspace's own.
using Source = std::variant<std::vector<std::string>, Array>;

/// The options of `ocellus-cli run`, with text in the same forms. Those that are set replace a workspace's own.
struct Options {
    std::optional<int> series, channel, time;
    std::string axes; ///< Of an array, as in "tzcyx"
    int firstFrame = 0;
    std::optional<int> endFrame; ///< One past the last
    bool keepsGoing = false;     ///< An unreadable frame is skipped, with a warning

    std::string pixelSize;              ///< As in "0.25um"
    std::optional<VoxelSize> voxelSize; ///< Of an array, which has no calibration of its own
    std::string unit;
    std::optional<double> frameRate, scoreLimit;
    std::vector<std::string> regions, excludedRegions; ///< As in "X,Y,W,H"
    bool excludesOnEdges = false;
    std::vector<std::string> filters;       ///< As in "area=50:400"
    std::vector<std::string> countingLines; ///< "X1,Y1,X2,Y2"
    std::vector<std::string> groups;        ///< "NAME=PATH"
    bool groupsByFolder = false;
    std::vector<std::string> comparedColumns;

    /// Kernels in a loaded pipeline run only if they were accepted in the window, or are allowed here.
    bool allowsKernels = false;
    std::vector<std::string> allowedChecksums;

    /// Files to write, by the option's name: {"summary", "sizes.csv"}. Those that are drawn need the command line.
    std::map<std::string, std::string> files;
    std::string csvStyle = "plain";

    /// Whether a Result has its image. By default it has, unless that is of several frames and above 256 MiB, and the
    /// run also gives tables or files.
    std::optional<bool> keepsImage;
};

} // namespace ocellus::api
