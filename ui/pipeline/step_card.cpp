#include "ui/pipeline/step_card.h"

#include "ui/pipeline/setting_editor.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QMenu>
#include <QToolButton>

namespace ocellus {

template <typename Change>
void StepCard::changeStep(Change change)
{
    // A card that has been replaced is hidden, and may still report a field as it loses the focus.
    if (isHidden())
        return;
    Step changed = step();
    change(changed);
    workspace_.changeStep(index_, std::move(changed));
}

StepCard::StepCard(Workspace& workspace, int index)
    : workspace_(workspace), index_(index), enabled_(new QCheckBox(toQt(step().operation->label))),
      time_(makeLabel({}, Role::Dim)), problem_(makeParagraph({}, Role::Problem))
{
    setRole(*this, Role::Card);
    setRole(*enabled_, Role::Heading);
    enabled_->setToolTip(toQt(step().operation->summary));
    time_->setToolTip(tr("Time on the device"));
    connect(enabled_, &QCheckBox::clicked, this,
            [this](bool on) { changeStep([on](Step& changed) { changed.enabled = on; }); });
    QToolButton* more = makeIconButton("more", tr("Move, reset or remove this step"));
    more->setMenu(makeMenu());

    auto* header = new QHBoxLayout;
    header->setSpacing(4);
    header->addWidget(enabled_, 1);
    header->addWidget(time_);
    header->addWidget(more);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 8);
    layout->setSpacing(6);
    layout->addLayout(header);
    for (const Setting& setting : step().operation->settings) {
        SettingEditor* editor = editors_.emplace_back(SettingEditor::create(setting));
        layout->addWidget(editor);
        connect(editor, &SettingEditor::edited, this, [this, &setting](const Value& value) {
            changeStep([&](Step& changed) { changed.settings.set(setting, value); });
        });
    }
    layout->addWidget(problem_);
    showProblem({});
    refresh();
}

QMenu* StepCard::makeMenu()
{
    auto* menu = new QMenu(this);
    menu->addAction(tr("Move up"), this, [this] { workspace_.moveStep(index_, index_ - 1); })->setEnabled(index_ > 0);
    menu->addAction(tr("Move down"), this, [this] { workspace_.moveStep(index_, index_ + 1); })
        ->setEnabled(index_ + 1 < std::ssize(workspace_.pipeline()));
    menu->addAction(tr("Reset settings"), this, [this] { changeStep([](Step& changed) { changed.settings = {}; }); });
    menu->addSeparator();
    menu->addAction(tr("Remove"), this, [this] { workspace_.removeStep(index_); });
    return menu;
}

void StepCard::refresh()
{
    enabled_->setChecked(step().enabled);
    time_->setVisible(step().enabled);
    for (SettingEditor* editor : editors_) {
        editor->load(step().settings);
        editor->setVisible(step().enabled && editor->setting().isRelevant(step().settings));
    }
}

void StepCard::showTime(double milliseconds)
{
    time_->setText(describeDuration(milliseconds));
}

void StepCard::showProblem(const QString& message)
{
    problem_->setText(message);
    problem_->setVisible(!message.isEmpty());
}

} // namespace ocellus
