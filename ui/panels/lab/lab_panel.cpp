#include "ui/panels/lab/lab_panel.h"

#include "engine/diagnostics/lab/kernel_example.h"
#include "engine/ops/user/kernel.h"
#include "engine/platform/user_folders.h"
#include "ui/model/qt_support.h"
#include "ui/panels/lab/build_view.h"
#include "ui/panels/lab/compare_dialog.h"
#include "ui/panels/lab/kernel_editor.h"
#include "ui/panels/lab/verify_dialog.h"
#include "ui/widgets/elided_combo_box.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QToolButton>

namespace ocellus::panels {

LabPanel::LabPanel(model::Workspace& workspace, controllers::DeviceController& devices,
                   controllers::KernelManager& kernels)
    : workspace_(workspace), devices_(devices), kernelManager_(kernels), menu_(new QMenu(tr("&Lab"), this)),
      kernels_(new widgets::ElidedComboBox), conflictNotice_(new widgets::Notice), editor_(new KernelEditor),
      build_(new BuildView)
{
    createActions();
    addWidget(makeEmptyPage());
    addWidget(makeEditorPage());
    connect(&kernelManager_, &controllers::KernelManager::changed, this, &LabPanel::refresh);
    connect(&workspace, &model::Workspace::kernelEditorRequested, this, [this](int index) {
        stepIndex_ = index;
        refresh();
    });
    refresh();
}

void LabPanel::createActions()
{
    new_ = menu_->addAction(tr("&New kernel…"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, this, &LabPanel::startNewKernel);
    open_ = menu_->addAction(tr("&Open a kernel…"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, this, [this] {
        if (const QString path = widgets::askForFile(this, tr("Open a kernel"), tr("Kernels (*.cl);;All files (*)"));
            !path.isEmpty())
            workspace_.addKernel(ops::kernelStepFor(path.toStdString()));
    });
    examples_ = menu_->addMenu(tr("&Examples"));
    for (const lab::KernelExample& example : lab::kernelExamples())
        examples_->addAction(tr("%1: %2").arg(model::translated(example.title), model::translated(example.summary)),
                             this, [this, &example] { openExample(example); });
    save_ = menu_->addAction(tr("&Save the kernel"), Qt::CTRL | Qt::ALT | Qt::Key_S, this,
                             [this] { kernelManager_.save(shownPath_); });
    save_->setIconText(tr("Save"));
    menu_->addSeparator();
    const auto addDialog = [this](const QString& label, QKeyCombination keys, const std::function<QDialog*()>& make) {
        return menu_->addAction(label, keys, this, [this, make] {
            if (devices_.currentDevice() && workspace_.frameCount() > 0)
                make()->open();
            else
                Q_EMIT workspace_.errorOccurred(tr("Open an image and choose a device first."));
        });
    };
    compare_ = addDialog(tr("&Compare variants…"), Qt::Key_F4, [this] {
        return new CompareDialog(workspace_, devices_, kernelManager_, stepIndex_, window());
    });
    compare_->setIconText(tr("Compare"));
    QAction* verify = addDialog(tr("&Verify the pipeline…"), Qt::SHIFT | Qt::Key_F4,
                                [this] { return new VerifyDialog(workspace_, devices_, kernelManager_, window()); });
    verify->setIconText(tr("Verify"));
}

QWidget* LabPanel::makeEmptyPage()
{
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(12, 4, 12, 8);
    layout->addWidget(widgets::makeWrappedLabel(
        tr("Write a step of your own in OpenCL C. It is built as you type, and runs in a sandbox, "
           "so a mistake cannot harm your work."),
        widgets::Role::Dim));
    const auto addButton = [layout](const QString& label) {
        auto* button = new QPushButton(label);
        layout->addWidget(button);
        return button;
    };
    for (QAction* action : {new_, open_})
        connect(addButton(action->iconText()), &QPushButton::clicked, action, &QAction::trigger);
    addButton(tr("Try an example"))->setMenu(examples_);
    layout->addSpacing(12);
    layout->addWidget(widgets::makeWrappedLabel(
        tr("Or check that this device gives the same results as plain CPU code."), widgets::Role::Dim));
    connect(addButton(tr("Verify the pipeline…")), &QPushButton::clicked, menu_->actions().back(), &QAction::trigger);
    layout->addStretch();
    return page;
}

QWidget* LabPanel::makeEditorPage()
{
    kernels_->setAccessibleName(tr("Current kernel"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 0, 8, 6);
    header->setSpacing(2);
    header->addWidget(kernels_, 1);
    header->addWidget(widgets::makeButton(save_, Qt::ToolButtonTextOnly, tr("Save the kernel's file")));
    header->addWidget(widgets::makeButton(compare_, Qt::ToolButtonTextOnly, tr("Time variants against each other")));
    header->addWidget(
        widgets::makeButton(menu_->actions().back(), Qt::ToolButtonTextOnly, tr("Check each step against the CPU")));
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(editor_);
    splitter->addWidget(build_);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({1000, 110});
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(conflictNotice_);
    layout->addWidget(splitter, 1);

    connect(kernels_, &QComboBox::activated, this,
            [this] { Q_EMIT workspace_.kernelEditorRequested(kernels_->currentData().toInt()); });
    connect(conflictNotice_->addButton(tr("Reload from disk")), &QPushButton::clicked, this,
            [this] { kernelManager_.revert(shownPath_); });
    connect(editor_, &KernelEditor::edited, this,
            [this] { kernelManager_.setText(shownPath_, editor_->text().toStdString()); });
    connect(editor_, &KernelEditor::saveRequested, save_, &QAction::trigger);
    connect(build_, &BuildView::pageChanged, this, &LabPanel::refresh);
    connect(build_, &BuildView::messageActivated, this, [this](const sandbox::BuildDiagnostic& diagnostic) {
        if (diagnostic.file == shownPath_)
            editor_->goTo(diagnostic);
    });
    return page;
}

const Step* LabPanel::step() const
{
    return kernels_->count() == 0 ? nullptr : &workspace_.pipeline().at(stepIndex_);
}

void LabPanel::listKernels()
{
    kernels_->clear();
    for (int index = 0; index < std::ssize(workspace_.pipeline()); ++index) {
        if (const controllers::KernelDocument* document = kernelManager_.documentOf(workspace_.pipeline()[index])) {
            const QString name = QFileInfo(model::toQt(document->path())).fileName();
            kernels_->addItem(document->hasDraft() ? tr("%1 (not saved)").arg(name) : name, index);
        }
    }
    kernels_->setCurrentIndex(std::max(kernels_->findData(stepIndex_), 0));
    stepIndex_ = kernels_->currentData().toInt();
}

void LabPanel::refresh()
{
    listKernels();
    const Step* shown = step();
    const controllers::KernelDocument* document = shown ? kernelManager_.documentOf(*shown) : nullptr;
    setCurrentIndex(shown ? 1 : 0);
    save_->setEnabled(document && document->hasDraft());
    compare_->setEnabled(document != nullptr);
    if (!document)
        return;

    kernels_->setToolTip(widgets::plainToolTip(model::toQt(document->path())));
    editor_->setSource(model::toQt(document->text()), std::exchange(shownPath_, document->path()) != document->path());
    conflictNotice_->showMessage(document->hasConflict() ? tr("This file has changed on disk.") : QString(),
                                 widgets::Role::Notice);
    const controllers::KernelBuild* build = kernelManager_.buildOf(*shown);
    const QString waiting = kernelManager_.needsApproval(*shown) ? tr("Not yet allowed to run") : tr("Building…");
    build_->setBuild(build, document->problem().empty() ? waiting : model::toQt(document->problem()));
    if (!build)
        return;
    std::vector<sandbox::BuildDiagnostic> diagnostics = build->report.diagnostics;
    std::erase_if(diagnostics,
                  [this](const sandbox::BuildDiagnostic& diagnostic) { return diagnostic.file != shownPath_; });
    editor_->showDiagnostics(diagnostics);
    if (build_->showsAssembly())
        kernelManager_.fetchAssemblyOf(*shown);
}

void LabPanel::openExample(const lab::KernelExample& example)
{
    const std::string folder = platform::dataFolder("examples");
    addKernel([&example, folder] { return example.writeTo(folder); },
              example.input.empty() ? QString() : model::toQt(folder) + "/" + model::toQt(example.input));
}

void LabPanel::startNewKernel()
{
    const std::string path =
        widgets::askForSavePath(this, tr("New kernel"), "kernel.cl", tr("Kernels (*.cl)")).toStdString();
    if (path.empty())
        return;
    addKernel([path] {
        lab::kernelExamples().front().writeSource(path);
        return ops::kernelStepFor(path);
    });
}

void LabPanel::addKernel(std::function<Step()> make, const QString& input)
{
    writer_.post([this, make = std::move(make), input] {
        model::postTo(this, [this, made = make(), input] {
            if (!input.isEmpty()) {
                workspace_.setPipeline({}); // The existing steps do not suit the example's input.
                workspace_.open({input});
            }
            workspace_.addKernel(made);
        });
    });
}

} // namespace ocellus::panels
