#pragma once

#include "engine/base/task_queue.h"
#include "engine/sandbox/sandbox.h"
#include "ui/controllers/kernel_trust.h"
#include "ui/model/workspace.h"

#include <QTimer>

namespace ocellus::controllers {

/// The result of compiling a user kernel.
struct KernelBuild {
    sandbox::KernelBuildReport report;
    std::optional<std::string> assembly; ///< Set once KernelManager::fetchAssemblyOf() has finished
};

/// Manages the user kernels in the pipeline: their source text, their permission to run, and their builds. Use it from
/// the UI thread; it compiles on a worker.
class KernelManager : public QObject {
    Q_OBJECT

public:
    explicit KernelManager(model::Workspace& workspace);
    ~KernelManager() override;

    void useDevice(const opencl::DeviceInfo& device);

    /// Null for a step with no file.
    const KernelDocument* documentOf(const Step& step) const;

    /// Null until the step's current text has been built.
    const KernelBuild* buildOf(const Step& step) const;
    void fetchAssemblyOf(const Step& step);

    /// The last successful build of the step's file, so that its form stays stable while the code has errors.
    const sandbox::KernelBuildReport* interfaceOf(const Step& step) const;

    /// Previews wait until this is false, and then hit the driver's compile cache.
    bool isBuilding() const { return typingTimer_.isActive() || isWorkerBuilding_; }

    /// Replaces the file's draft with the editor's text. The build starts when typing pauses.
    void setText(const std::string& path, std::string text);
    void revert(const std::string& path);

    /// On failure, both emit Workspace::errorOccurred() and return false.
    bool save(const std::string& path);
    bool saveDrafts();
    std::vector<std::string> pathsWithDrafts() const;

    /// Whether the kernel came from a workspace or pipeline file, and the user has not yet allowed it to run.
    bool needsApproval(const Step& step) const { return trust_.needsApproval(step); }
    void allow(const std::string& path);
    void setAllowlist(sandbox::KernelAllowlist allowlist) { trust_.setAllowlist(std::move(allowlist)); }

    /// Throws if an enabled step needs approval or its file cannot be read.
    void checkMayRun(const Pipeline& pipeline) const;

    /// Returns the pipeline with each kernel's current text embedded. Unsaved text is never marked as trusted. Throws
    /// like checkMayRun().
    Pipeline runnable(Pipeline pipeline) const;

Q_SIGNALS:
    /// A kernel's text, permission or build has changed.
    void changed();

private:
    /// The step's settings that affect compilation, used as the key of builds_.
    Settings buildSettingsOf(const Step& step) const;

    void synchronise();
    void build(const Settings& buildSettings);
    void finishBuild(const Settings& buildSettings, sandbox::KernelBuildReport report);
    void syncStepSettings(const sandbox::KernelBuildReport& report, const Settings& buildSettings);
    void autosaveDrafts();
    void pollFiles();

    model::Workspace& workspace_;
    model::SerialTaskQueue autosaveQueue_{workspace_};
    KernelDocuments documents_;
    KernelTrust trust_{documents_};
    std::vector<std::pair<Settings, std::optional<KernelBuild>>> builds_;
    std::map<std::string, sandbox::KernelBuildReport> interfaces_;
    /// Last values of arguments that were removed from a kernel, by file and name, in case they come back.
    std::map<std::pair<std::string, std::string>, Value> removedArguments_;
    bool isWorkerBuilding_ = false;
    QTimer typingTimer_, pollTimer_;
    std::shared_ptr<sandbox::Sandbox> sandbox_; ///< Used only on the worker thread
    std::atomic<bool> isClosing_ = false;
    TaskQueue worker_;
};

} // namespace ocellus::controllers
