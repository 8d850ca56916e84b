#pragma once

#include "ui/workspace/kernel_manager.h"

#include <QWidget>

namespace ocellus {

class SettingEditor;

/// The settings that a person's kernel declares: a slider for each number, a file for each array, a line for each
/// macro.
class KernelForm : public QWidget {
    Q_OBJECT

public:
    explicit KernelForm(const KernelManager& kernels);

    /// The rows are made anew only if the kernel's arguments have changed.
    void load(const Step& step);

Q_SIGNALS:
    void editorAdded(ocellus::SettingEditor* editor);

private:
    using Macros = std::map<std::string, std::string>;

    void rebuild(const Settings& settings);

    const KernelManager& kernels_;
    std::vector<KernelArgument> arguments_;
    Macros macros_; ///< With their defaults
    std::vector<SettingEditor*> editors_;
};

} // namespace ocellus
