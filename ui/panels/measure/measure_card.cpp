#include "ui/panels/measure/measure_card.h"

#include "engine/base/text.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace ocellus::panels {

MeasureCard::MeasureCard(const QString& heading, model::Workspace& workspace, controllers::PreviewController& previews)
    : workspace_(workspace), previews_(previews), rows_(widgets::layOutCard(*this, heading))
{
}

void MeasureCard::add(QWidget* widget)
{
    rows_->addWidget(widget);
}

void MeasureCard::addRow(const QString& label, QWidget* control)
{
    constexpr int controlWidth = 136;
    control->setAccessibleName(label);
    control->setFixedWidth(controlWidth);
    auto* row = new QHBoxLayout;
    row->addWidget(widgets::makeLabel(label), 1);
    row->addWidget(control);
    rows_->addLayout(row);
}

QLineEdit* MeasureCard::addField(const QString& label, const std::function<void(const std::string&)>& apply)
{
    auto* field = new QLineEdit;
    field->setAcceptDrops(false);
    QLabel* problem = widgets::makeWrappedLabel({}, widgets::Role::Problem);
    addRow(label, field);
    add(problem);
    problem->hide();
    connect(field, &QLineEdit::editingFinished, this, [=, this] {
        if (!field->isModified())
            return;
        try {
            apply(std::string(trimmed(field->text().toStdString())));
            field->setModified(false);
            problem->hide();
            if (applies())
                refresh();
        } catch (const Error& error) {
            const QString message = error.what();
            problem->setText(message.left(1).toUpper() + message.mid(1));
            problem->show();
        }
    });
    return field;
}

void MeasureCard::setFieldText(QLineEdit& field, const QString& text)
{
    if (!field.isModified() && field.text() != text)
        field.setText(text);
}

} // namespace ocellus::panels
