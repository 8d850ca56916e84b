#pragma once

#include "engine/data/detections.h"
#include "engine/pipeline/settings.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::inline pipeline {

/// An operation's name, role and settings: all that forms, files and the command line need to know.
struct OperationInfo {
    /// A filter replaces the image. A detector adds detections and passes the image on. A volume step processes all
    /// frames together.
    enum class Role { Filter, Detector, Volume };

    std::string_view name, label, summary;
    Role role = Role::Filter;
    std::vector<Setting> settings;

    /// Throws if individually valid settings conflict.
    void (*validate)(const Settings&) = nullptr;

    const Schema* schema = nullptr; ///< Of the table that a detector makes

    /// Of the table that it makes in a volume, for a detector that searches one in three dimensions.
    const Schema* volumeSchema = nullptr;

    bool isProjection = false; ///< It reduces a volume to one image

    /// For an operation with a further input: the setting that names the earlier step whose output that is, counting
    /// from 1. The number 0 is the frame before any step.
    const IntParameter* furtherInput = nullptr;

    /// Whether it also accepts the arguments that a user's kernel declares.
    bool takesArguments = false;

    /// Its input frames are tiles, and its output is their mosaic.
    bool joinsTiles = false;

    /// Throws an Error that suggests the nearest name. For a kernel argument, the result refers to `key`'s memory.
    Setting setting(std::string_view key) const;

    /// The setting that names an image file, or null if there is none.
    const Setting* imageSetting() const;
};

/// The list of available operations.
using Catalogue = std::span<const OperationInfo* const>;

/// Throws an Error that suggests the nearest name.
const OperationInfo& findOperation(Catalogue catalogue, std::string_view name);

/// One step of a pipeline: an operation and its settings.
struct Step {
    const OperationInfo* operation = nullptr;
    Settings settings;
    bool enabled = true;

    // The executor sets these two. They are not saved.
    bool hasColourInput = true;              ///< If false, an input of three channels is not RGB
    std::optional<PixelFormat> furtherInput; ///< The format of the earlier step's output that it also reads

    /// The operation's settings, followed by the kernel arguments that are set. An argument's name is valid only while
    /// it stays set in this step.
    std::vector<Setting> allSettings() const;

    /// Throws if the settings conflict.
    void check() const;

    bool operator==(const Step&) const = default;
};

using Pipeline = std::vector<Step>;

/// Whether the steps before that index leave a volume.
bool isInVolume(const Pipeline& pipeline, int index);

/// Whether the step at that index is a detector that searches a volume in three dimensions.
bool searchesVolume(const Pipeline& pipeline, int index);

/// The tables that the pipeline makes, with no rows.
Detections tablesOf(const Pipeline& pipeline);

/// Keeps the steps' references to earlier steps right after an edit. `order` has, for each step of the edited pipeline,
/// its index before the edit, or -1 for a new step. A reference to a removed step moves to that step's input.
void renumberStepReferences(Pipeline& edited, std::span<const int> order);

/// Everything that can be drawn: each detector's table, then the labels, the near misses, the tracks and the tiles.
std::vector<const Layer*> layersOf(Catalogue catalogue);

/// Parses command-line arguments: an operation's name, then any number of KEY=VALUE.
Step parseStep(Catalogue catalogue, std::span<const std::string> words);

/// Throws, naming both settings, if both are given and `lower` is above `upper`.
void checkOrder(const Settings& settings, const AutoParameter& lower, const AutoParameter& upper);

} // namespace ocellus::inline pipeline
