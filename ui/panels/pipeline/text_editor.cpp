#include "ui/panels/pipeline/text_editor.h"

#include "engine/base/error.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QLineEdit>

namespace ocellus::panels {

TextEditor::TextEditor(const Setting& setting, const QString& placeholder)
    : SettingEditor(setting), line_(new QLineEdit), problem_(widgets::makeWrappedLabel({}, widgets::Role::Problem))
{
    line_->setAccessibleName(model::translated(setting.label));
    line_->setPlaceholderText(placeholder);
    line_->setAcceptDrops(false);
    problem_->hide();
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->setColumnStretch(0, 1);
    layout->addWidget(widgets::makeLabel(model::translated(setting.label)), 0, 0);
    if (isLong(setting)) {
        layout->addWidget(line_, 1, 0, 1, 2);
    } else {
        line_->setFixedWidth(fieldWidth);
        layout->addWidget(line_, 0, 1);
    }
    layout->addWidget(problem_, 2, 0, 1, 2);

    debounce_.setSingleShot(true);
    debounce_.setInterval(std::chrono::milliseconds(500));
    connect(line_, &QLineEdit::textEdited, &debounce_, qOverload<>(&QTimer::start));
    connect(&debounce_, &QTimer::timeout, this, &TextEditor::apply);
    connect(line_, &QLineEdit::editingFinished, this, &TextEditor::apply);
}

bool TextEditor::isLong(const Setting& setting)
{
    constexpr std::size_t longestShortExample = 12;
    return setting.example.size() > longestShortExample;
}

void TextEditor::load(const Settings& settings)
{
    const Value& value = settings.valueOf(setting());
    if (std::exchange(shown_, value) == value)
        return;
    line_->setText(settings.has(setting().name) ? model::toQt(formatValue(value)) : QString());
    problem_->hide();
}

void TextEditor::apply()
{
    debounce_.stop();
    try {
        const Value value = line_->text().trimmed().isEmpty() ? Value() : setting().parse(line_->text().toStdString());
        problem_->hide();
        if (std::exchange(shown_, value) != value)
            Q_EMIT edited(value);
    } catch (const Error& error) {
        problem_->setText(error.what());
        problem_->show();
    }
}

} // namespace ocellus::panels
