#pragma once

#include "ui/controllers/kernel_manager.h"

#include <QWidget>

namespace ocellus::panels {

class SettingEditor;

/// Form for the settings of a user kernel: a slider per scalar, a file chooser per array, a text field per macro.
class KernelForm : public QWidget {
    Q_OBJECT

public:
    explicit KernelForm(const controllers::KernelManager& kernels);

    /// Shows the step's values. Rebuilds the rows only if the kernel's arguments or macros have changed.
    void load(const Step& step);

Q_SIGNALS:
    void editorAdded(ocellus::panels::SettingEditor* editor);

private:
    using Macros = std::map<std::string, std::string>;

    void rebuild(const Settings& settings);

    const controllers::KernelManager& kernels_;
    std::vector<sandbox::KernelArgument> arguments_;
    Macros macros_; ///< Name to default value
    std::vector<SettingEditor*> editors_;
};

} // namespace ocellus::panels
