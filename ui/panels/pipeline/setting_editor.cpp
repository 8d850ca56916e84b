#include "ui/panels/pipeline/setting_editor.h"

#include "engine/base/error.h"
#include "engine/runtime/setting_file_cache.h"
#include "ui/model/qt_support.h"
#include "ui/panels/pipeline/number_editor.h"
#include "ui/panels/pipeline/text_editor.h"
#include "ui/panels/pipeline/weights_dialog.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QMenu>
#include <QMimeData>
#include <QPointer>
#include <QPushButton>

namespace ocellus::panels {
namespace {

void layOutRow(SettingEditor& editor, QWidget* control)
{
    auto* layout = new QHBoxLayout(&editor);
    layout->setContentsMargins({});
    layout->addWidget(widgets::makeLabel(model::translated(editor.setting().label)), 1);
    layout->addWidget(control);
    control->setAccessibleName(model::translated(editor.setting().label));
}

class FlagEditor : public SettingEditor {
public:
    explicit FlagEditor(const Setting& flag) : SettingEditor(flag), box_(new QCheckBox)
    {
        layOutRow(*this, box_);
        connect(box_, &QCheckBox::clicked, this, [this](bool on) { Q_EMIT edited(on); });
    }

    void load(const Settings& settings) override { box_->setChecked(std::get<bool>(settings.valueOf(setting()))); }

private:
    QCheckBox* box_;
};

class ChoiceEditor : public SettingEditor {
public:
    explicit ChoiceEditor(const Setting& choice) : SettingEditor(choice), box_(new QComboBox)
    {
        for (const std::string_view option : choice.options) {
            const QString words = model::toQt(option).replace('-', ' ');
            box_->addItem(model::translated((words.left(1).toUpper() + words.mid(1)).toStdString()),
                          model::toQt(option));
        }
        box_->setFixedWidth(fieldWidth);
        layOutRow(*this, box_);
        connect(box_, &QComboBox::activated, this,
                [this](int index) { Q_EMIT edited(std::string(setting().options[index])); });
    }

    void load(const Settings& settings) override
    {
        box_->setCurrentIndex(box_->findData(model::toQt(std::get<std::string>(settings.valueOf(setting())))));
    }

    void showAutomaticOption(std::string_view option) override
    {
        if (const int index = box_->findData("auto"); index >= 0)
            box_->setItemText(index, option.empty() ? tr("Auto") : tr("Auto: %1").arg(model::translated(option)));
    }

private:
    QComboBox* box_;
};

/// Menu button that shows and changes where a value comes from, such as a file.
class SourceEditor : public SettingEditor {
public:
    /// `absent` is the button's text while the setting has no value.
    SourceEditor(const Setting& setting, QString absent)
        : SettingEditor(setting), absent_(std::move(absent)), button_(new QPushButton)
    {
        button_->setMenu(new QMenu(this));
        button_->setFixedWidth(fieldWidth);
        layOutRow(*this, button_);
    }

    void load(const Settings& settings) override
    {
        const Value& value = settings.valueOf(setting());
        QString text = absent_;
        if (const auto* matrix = std::get_if<Matrix>(&value))
            text = tr("Typed, %1×%2").arg(matrix->columns).arg(matrix->rows);
        if (const auto* file = std::get_if<FileName>(&value))
            text = QFileInfo(model::toQt(file->path)).fileName();
        constexpr int padding = 32;
        button_->setText(fontMetrics().elidedText(text, Qt::ElideMiddle, fieldWidth - padding).replace('&', "&&"));
    }

protected:
    QMenu& menu() const { return *button_->menu(); }

    void chooseFile(const QString& filter)
    {
        // If the kernel changes while the file dialog is open, this editor is deleted.
        const QPointer<QWidget> guard(this);
        const QString path = widgets::askForFile(window(), model::translated(setting().label), filter);
        if (guard && !path.isEmpty())
            Q_EMIT edited(FileName{path.toStdString()});
    }

private:
    QString absent_;
    QPushButton* button_;
};

class FileEditor : public SourceEditor {
public:
    FileEditor(const Setting& file, const QString& command, const QString& filter = {}) : SourceEditor(file, tr("None"))
    {
        menu().addAction(command, this, [this, filter] { chooseFile(filter); });
        menu().addAction(tr("Clear"), this, [this] { Q_EMIT edited({}); });
        setAcceptDrops(true);
    }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override
    {
        const QList<QUrl> urls = event->mimeData()->urls();
        event->setDropAction(Qt::CopyAction);
        event->setAccepted(urls.size() == 1 && urls.front().isLocalFile());
    }

    void dropEvent(QDropEvent* event) override
    {
        event->setDropAction(Qt::CopyAction);
        event->accept();
        Q_EMIT edited(FileName{event->mimeData()->urls().front().toLocalFile().toStdString()});
    }
};

class TableEditor : public SourceEditor {
public:
    explicit TableEditor(const Setting& table) : SourceEditor(table, tr("From preset"))
    {
        menu().addAction(tr("Type in a grid…"), this, [this] { openGrid(); });
        menu().addAction(tr("Read from a file…"), this,
                         [this] { chooseFile(tr("Tables of numbers (*.csv *.tsv *.txt *.npy);;All files (*)")); });
        menu().addAction(tr("Use the preset"), this, [this] { Q_EMIT edited({}); });
    }

    void load(const Settings& settings) override
    {
        settings_ = settings;
        SourceEditor::load(settings);
    }

private:
    Matrix currentWeights() const
    {
        const auto* file = std::get_if<FileName>(&settings_.valueOf(setting()));
        try {
            return file ? runtime::readWeights(file->path) : setting().start(settings_);
        } catch (const Error&) {
            return setting().start(settings_); // The step's card already shows the error.
        }
    }

    void openGrid()
    {
        auto* dialog = new WeightsDialog(currentWeights(), this);
        connect(dialog, &WeightsDialog::weightsChanged, this,
                [this](const Matrix& weights) { Q_EMIT edited(weights); });
        connect(dialog, &QDialog::rejected, this,
                [this, before = settings_.valueOf(setting())] { Q_EMIT edited(before); });
        connect(dialog, &QDialog::finished, this, &SettingEditor::editingFinished, Qt::QueuedConnection);
        Q_EMIT editingStarted();
        dialog->open();
    }

    Settings settings_;
};

} // namespace

SettingEditor::SettingEditor(Setting setting) : setting_(std::move(setting))
{
    setObjectName(model::toQt(setting_.name));
    setToolTip(model::translated(setting_.help));
}

SettingEditor* SettingEditor::create(const Setting& setting)
{
    switch (setting.kind) {
    case Setting::Kind::Bool:
        return new FlagEditor(setting);
    case Setting::Kind::Choice:
        return new ChoiceEditor(setting);
    case Setting::Kind::Matrix:
        return new TableEditor(setting);
    case Setting::Kind::ImageFile:
        return new FileEditor(setting, tr("Choose an image…"));
    case Setting::Kind::KernelFile:
        return new FileEditor(setting, tr("Choose a file…"), tr("Kernels (*.cl);;All files (*)"));
    case Setting::Kind::Numbers:
        return new FileEditor(setting, tr("Choose a file…"), tr("NumPy arrays (*.npy)"));
    case Setting::Kind::Text:
        return new TextEditor(setting, TextEditor::isLong(setting) ? model::toQt(setting.example) : tr("Automatic"));
    default:
        return new NumberEditor(setting);
    }
}

} // namespace ocellus::panels
