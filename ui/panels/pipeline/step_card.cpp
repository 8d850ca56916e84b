#include "ui/panels/pipeline/step_card.h"

#include "engine/base/error.h"
#include "ui/model/qt_support.h"
#include "ui/panels/pipeline/kernel_form.h"
#include "ui/panels/pipeline/setting_editor.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>
#include <QToolButton>

namespace ocellus::panels {
namespace {

/// A kernel step keeps its file and its arguments, since it cannot run without them.
void resetSettings(Step& step)
{
    const Step before = step;
    for (const Setting& setting : before.allSettings()) {
        if (setting.kind != Setting::Kind::KernelFile && setting.kind != Setting::Kind::Numbers)
            step.settings.set(setting, {});
    }
}

} // namespace

template <typename Change>
void StepCard::changeStep(Change change)
{
    // A replaced card is hidden, but its fields may still emit an edit when they lose focus.
    if (isHidden())
        return;
    Step changed = step_;
    change(changed);
    workspace_.changeStep(index_, std::move(changed));
}

StepCard::StepCard(model::Workspace& workspace, const controllers::KernelManager& kernels, int index)
    : workspace_(workspace), index_(index), step_(workspace.pipeline().at(index)), enabled_(new QCheckBox),
      time_(widgets::makeLabel({}, widgets::Role::Dim)),
      output_(widgets::makeIconButton("eye", tr("Show this step's output"))),
      problem_(widgets::makeWrappedLabel({}, widgets::Role::Problem))
{
    const QString label = model::translated(step_.operation->label);
    widgets::setRole(*this, widgets::Role::Card);
    setAccessibleName(label);
    setFocusProxy(enabled_);
    auto* title = new widgets::ElidedLabel;
    widgets::setRole(*title, widgets::Role::Heading);
    title->setFullText(label);
    title->setToolTip(
        tr("%1\nClick to see its output, or drag to move it.").arg(model::translated(step_.operation->summary)));
    title->setCursor(Qt::OpenHandCursor);
    enabled_->setAccessibleName(tr("Use %1").arg(label));
    enabled_->setToolTip(tr("Turn this step off or on"));
    time_->setToolTip(tr("Time on the device"));
    output_->setCheckable(true);
    QToolButton* more = widgets::makeIconButton("more", tr("More actions"));
    more->setMenu(makeMenu());
    connect(enabled_, &QCheckBox::clicked, this,
            [this](bool on) { changeStep([on](Step& changed) { changed.enabled = on; }); });
    connect(output_, &QToolButton::clicked, this, &StepCard::toggleOutput);
    connect(&workspace, &model::Workspace::viewStateChanged, this, &StepCard::markShownStep);

    auto* header = new QHBoxLayout;
    header->setSpacing(0);
    header->addWidget(enabled_);
    header->addWidget(title, 1);
    header->addWidget(time_);
    header->addSpacing(4);
    header->addWidget(output_);
    header->addWidget(more);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 8);
    layout->setSpacing(6);
    layout->addLayout(header);
    layout->addWidget(problem_);
    for (const Setting& setting : step_.operation->settings) {
        SettingEditor* editor = editors_.emplace_back(SettingEditor::create(setting));
        layout->addWidget(editor);
        connectEditor(editor);
        if (setting.kind == Setting::Kind::KernelFile)
            addKernelForm(kernels);
    }
    showProblem({});
    showStep(index);
}

void StepCard::connectEditor(SettingEditor* editor)
{
    connect(editor, &SettingEditor::edited, this, [this, editor](const Value& value) {
        try {
            changeStep([&](Step& changed) {
                // A level means the same only with the polarity that was chosen along with it.
                const Setting& setting = editor->setting();
                if (setting.kind == Setting::Kind::Auto && !setting.isInteger && !changed.settings.has(setting.name)) {
                    for (const AutomaticValue& chosen : automaticOptions_)
                        changed.settings.set(changed.operation->setting(chosen.setting), std::string(chosen.option));
                }
                changed.settings.set(setting, value);
            });
        } catch (const Error& error) {
            editor->load(step_.settings);
            Q_EMIT workspace_.errorOccurred(error.what());
        }
    });
    connect(editor, &SettingEditor::editingStarted, &workspace_, &model::Workspace::beginUndoGroup);
    connect(editor, &SettingEditor::editingFinished, &workspace_, &model::Workspace::endUndoGroup);
}

void StepCard::addKernelForm(const controllers::KernelManager& kernels)
{
    auto* edit = new QPushButton(tr("Edit in the lab"));
    kernelForm_ = new KernelForm(kernels);
    layout()->addWidget(edit);
    layout()->addWidget(kernelForm_);
    connect(edit, &QPushButton::clicked, this, [this] { Q_EMIT workspace_.kernelEditorRequested(index_); });
    connect(kernelForm_, &KernelForm::editorAdded, this, &StepCard::connectEditor);
    connect(&kernels, &controllers::KernelManager::changed, this, [this] { kernelForm_->load(step_); });
}

QMenu* StepCard::makeMenu()
{
    auto* menu = new QMenu(this);
    const auto add = [&](const QString& label, QKeyCombination keys, const std::function<void()>& act) {
        QAction* action = menu->addAction(label, keys, this, act);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        addAction(action);
        return action;
    };
    QAction* up = add(tr("Move up"), Qt::ALT | Qt::Key_Up, [this] { workspace_.moveStep(index_, index_ - 1); });
    QAction* down = add(tr("Move down"), Qt::ALT | Qt::Key_Down, [this] { workspace_.moveStep(index_, index_ + 1); });
    add(tr("Duplicate"), Qt::CTRL | Qt::Key_D, [this] { workspace_.duplicateStep(index_); });
    add(tr("Reset settings"), Qt::CTRL | Qt::Key_R, [this] { changeStep(resetSettings); });
    menu->addSeparator();
    add(tr("Remove"), Qt::Key_Delete, [this] { workspace_.removeStep(index_); });
    const auto enable = [=, this] {
        up->setEnabled(index_ > 0);
        down->setEnabled(index_ + 1 < std::ssize(workspace_.pipeline()));
    };
    connect(&workspace_, &model::Workspace::pipelineChanged, this, enable);
    enable();
    return menu;
}

void StepCard::showStep(int index)
{
    index_ = index;
    step_ = workspace_.pipeline().at(index);
    enabled_->setChecked(step_.enabled);
    time_->setVisible(step_.enabled);
    for (SettingEditor* editor : editors_) {
        editor->load(step_.settings);
        editor->setVisible(step_.enabled && editor->setting().isRelevant(step_.settings));
    }
    if (kernelForm_)
        kernelForm_->load(step_);
    markShownStep();
}

void StepCard::toggleOutput()
{
    workspace_.showStep(workspace_.viewState().step == index_ ? std::nullopt : std::optional(index_));
    markShownStep();
}

void StepCard::markShownStep()
{
    const std::optional<int> shown = workspace_.viewState().step;
    output_->setChecked(shown == index_);
    output_->setVisible(index_ + 1 < std::ssize(workspace_.pipeline()));
    if (property("shown").toBool() != (shown == index_)) {
        setProperty("shown", shown == index_);
        widgets::repolish(*this);
    }
}

void StepCard::showAutomaticValues(std::span<const AutomaticValue> values)
{
    automaticOptions_.clear();
    for (SettingEditor* editor : editors_) {
        const auto isOwn = [&](const AutomaticValue& any) {
            return any.step == index_ && any.setting == editor->setting().name;
        };
        // No single value can stand for those of several channels.
        const auto first = std::ranges::find_if(values, isOwn);
        const bool isOne = first != values.end() && std::ranges::all_of(values, [&](const AutomaticValue& any) {
                               return !isOwn(any) || any == *first;
                           });
        editor->showAutomatic(isOne ? std::optional(first->value) : std::nullopt);
        editor->showAutomaticOption(isOne ? first->option : "");
        if (isOne && !first->option.empty())
            automaticOptions_.push_back(*first);
    }
}

void StepCard::updateLengthUnit(const FrameResult& result)
{
    // A step without kernels works on detections, whose coordinates are in pixels of the original frame.
    const UnitScale scale = UnitScale::of(result);
    const bool isResized = scale.isCalibrated() && ops::operationOf(step_).record;
    const ops::OutputGeometry geometry = ops::outputGeometryOf(
        std::span(workspace_.pipeline()).first(isResized ? index_ : 0), result.frame.image.shape().size());
    const std::pair pixel(scale.unit, scale.length(geometry.mapping.scale));
    if (std::exchange(pixel_, pixel) == pixel)
        return;
    for (SettingEditor* editor : editors_) {
        editor->setLengthUnit(pixel.first, pixel.second);
        editor->load(step_.settings);
    }
}

void StepCard::showTime(double milliseconds)
{
    time_->setText(widgets::describeDuration(milliseconds));
}

void StepCard::showProblem(const QString& message)
{
    problem_->setText(message);
    problem_->setVisible(!message.isEmpty());
}

void StepCard::mousePressEvent(QMouseEvent* event)
{
    // React only to the header, so that a click beside a slider does nothing.
    if (event->button() == Qt::LeftButton && event->pos().y() <= layout()->itemAt(0)->geometry().bottom()) {
        pressedAt_ = event->pos();
        setFocus(Qt::MouseFocusReason);
    }
}

void StepCard::mouseMoveEvent(QMouseEvent* event)
{
    isDragged_ |= pressedAt_ && (event->pos() - *pressedAt_).manhattanLength() >= QApplication::startDragDistance();
    if (isDragged_)
        Q_EMIT dragged(mapToParent(event->pos()));
}

void StepCard::mouseReleaseEvent(QMouseEvent* event)
{
    if (!std::exchange(pressedAt_, std::nullopt))
        return;
    if (std::exchange(isDragged_, false))
        Q_EMIT dropped(mapToParent(event->pos()));
    else
        toggleOutput();
}

} // namespace ocellus::panels
