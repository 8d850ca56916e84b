#pragma once

#include "engine/core/worker_pool.h"
#include "engine/sandbox/sandbox.h"
#include "ui/workspace/kernel_trust.h"
#include "ui/workspace/workspace.h"

#include <QTimer>

namespace ocellus {

struct KernelBuild {
    KernelBuildReport report;
    std::optional<std::string> assembly; ///< None until it has been asked for and has come
};

/// The files of the pipeline's kernel steps: their texts, whether they may run, and what the compiler makes of them. It
/// belongs to the UI thread, and builds on a worker.
class KernelManager : public QObject {
    Q_OBJECT

public:
    explicit KernelManager(Workspace& workspace);
    ~KernelManager() override;

    void useDevice(const DeviceInfo& device);

    /// Null for a step with no file.
    const KernelDocument* documentOf(const Step& step) const;

    /// Null until the step's present text has been built.
    const KernelBuild* buildOf(const Step& step) const;
    void fetchAssemblyOf(const Step& step);

    /// Of the last build of its file that worked, so that a form holds still while the text is mended.
    const KernelBuildReport* interfaceOf(const Step& step) const;

    /// Previews wait for this, and then find the driver's cache warm.
    bool isBuilding() const { return typingTimer_.isActive() || isWorkerBuilding_; }

    void type(const std::string& path, std::string text);
    void revert(const std::string& path);

    /// Both report a failure to the workspace, and return false.
    bool save(const std::string& path);
    bool saveDrafts();
    std::vector<std::string> pathsWithDrafts() const;

    /// It came with a workspace or a pipeline, and the person has not yet said that it may run.
    bool needsApproval(const Step& step) const { return trust_.needsApproval(step); }
    void allow(const std::string& path);
    void setAllowlist(KernelAllowlist allowlist) { trust_.setAllowlist(std::move(allowlist)); }

    /// Throws for an enabled step that is held back, or whose file cannot be read.
    void checkMayRun(const Pipeline& pipeline) const;

    /// With the kernels' present texts. An unsaved one is never trusted. Throws for one that is held back.
    Pipeline runnable(Pipeline pipeline) const;

Q_SIGNALS:
    /// A text, a permission or a build.
    void changed();

private:
    /// All that a build depends on.
    Settings buildSettingsOf(const Step& step) const;

    void synchronise();
    void build(const Settings& buildSettings);
    void finishBuild(const Settings& buildSettings, KernelBuildReport report);
    void syncStepSettings(const KernelBuildReport& report, const Settings& buildSettings);
    void autosaveDrafts();
    void pollFiles();

    Workspace& workspace_;
    SerialTaskQueue autosaveQueue_{workspace_};
    KernelDocuments documents_;
    KernelTrust trust_{documents_};
    std::vector<std::pair<Settings, std::optional<KernelBuild>>> builds_;
    std::map<std::string, KernelBuildReport> interfaces_;
    std::map<std::pair<std::string, std::string>, Value>
        removedArguments_; ///< Of arguments that have gone, by file and name
    bool isWorkerBuilding_ = false;
    QTimer typingTimer_, pollTimer_;
    std::shared_ptr<Sandbox> sandbox_; ///< Only the worker uses it
    std::atomic<bool> isClosing_ = false;
    WorkerPool worker_{1};
};

} // namespace ocellus
