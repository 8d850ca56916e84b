#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {

inline constexpr AutoParameter channelSetting{.name = "channel",
                                              .label = "Channel",
                                              .range = {0, maxChannels - 1},
                                              .initialValue = 0,
                                              .help = "The channel to use, counting from 0; all when automatic",
                                              .isInteger = true};

/// The channels from `first` up to, but not including, `stop`.
struct ChannelRange {
    int first = 0, stop = 1;
    int count() const { return stop - first; }
};

/// The one that the setting names, or else all. Throws if there is no such channel.
ChannelRange chosenChannels(const Settings& settings, int channels, const AutoParameter& setting = channelSetting);

/// The channel that `channelSetting` names, or else the whole input. Throws if there is no such channel.
opencl::DeviceImage chosenChannel(opencl::Recorder& recorder, const Settings& settings,
                                  const opencl::DeviceImage& input);
Image chosenChannel(const Settings& settings, const Image& input);

/// Like chosenChannel(), for a reference image, which may be grey.
Image chosenChannelOfReference(const Settings& settings, const Image& reference);

/// Calls the step's `record`. A detector gets only its chosen channel, unless it measures them all. An operation that
/// makes one mask of a colour image is recorded for each channel of any other.
opencl::DeviceImage recordStep(opencl::Recorder& recorder, const Step& step, const opencl::DeviceImage& input);

/// The CPU reference of recordStep().
ReferenceResult referenceOfStep(const Step& step, const Image& input);

} // namespace ocellus::ops
