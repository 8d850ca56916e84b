#include "ui/export/export_dialog.h"

#include "ui/export/export_preview.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace ocellus {
namespace {

constexpr const char* folderKey = "export/folder";

} // namespace

ExportDialog::ExportDialog(Workspace& workspace, EngineBridge& engine, QWidget* parent)
    : QDialog(parent), workspace_(workspace), engine_(engine), yield_(yieldOf(workspace.pipeline())),
      source_(*workspace.currentSource()), frame_(workspace.frame()), content_(new QComboBox), format_(new QComboBox),
      scope_(new QComboBox), keepGoing_(new QCheckBox(tr("Skip frames that cannot be read"))),
      scaleBar_(makeMarkBox(tr("Scale bar"), &Appearance::hasScaleBar)),
      timeStamp_(makeMarkBox(tr("Time stamp"), &Appearance::hasTimeStamp)),
      path_(new QLineEdit(QDir(QSettings().value(folderKey, QDir::currentPath()).toString()).filePath("-"))),
      remark_(makeParagraph()), confirm_(new QPushButton), preview_(new ExportPreview(workspace, engine))
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);

    // An export is of the whole pipeline, so that is what must be in view.
    workspace.showStep(std::nullopt);
    if (yield_ != Yield::Frames)
        workspace.setCompares(false);
    for (const ExportContent& each : contents_)
        content_->addItem(each.label, each.key);
    offerScopes();
    layOut();
    connect(content_, &QComboBox::activated, this, &ExportDialog::offerFormats);
    connect(format_, &QComboBox::activated, this, &ExportDialog::proposeName);
    connect(scope_, &QComboBox::activated, this, &ExportDialog::proposeName);
    connect(path_, &QLineEdit::textChanged, this, &ExportDialog::review);
    recallChoices();
}

QCheckBox* ExportDialog::makeMarkBox(const QString& label, bool Appearance::*mark)
{
    auto* box = new QCheckBox(label);
    box->setChecked(workspace_.appearance().*mark);
    connect(box, &QCheckBox::clicked, this, [this, mark](bool on) {
        workspace_.changeAppearance([&](Appearance& appearance) { std::invoke(mark, appearance) = on; });
    });
    return box;
}

void ExportDialog::offerScopes()
{
    const int frames = workspace_.frameCount();
    if (yield_ == Yield::Frames || frames == 1)
        scope_->addItem(frames > 1 ? tr("Frame %1 only").arg(frame_) : tr("This picture"), int(Scope::ThisFrame));
    if (frames > 1)
        scope_->addItem(tr("All %1 frames").arg(frames), int(Scope::ThisSource));
    if (workspace_.sources().size() > 1)
        scope_->addItem(tr("All %1 sources").arg(workspace_.sources().size()), int(Scope::AllSources));
    scope_->setEnabled(scope_->count() > 1);
}

void ExportDialog::layOut()
{
    auto* browseButton = new QPushButton(tr("Browse…"));
    browseButton->setAutoDefault(false);
    path_->setAccessibleName(tr("File"));
    auto* where = new QHBoxLayout;
    where->addWidget(path_);
    where->addWidget(browseButton);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    constexpr int fieldWidth = 440;
    remark_->setFixedSize(fieldWidth, 3 * fontMetrics().lineSpacing() + 4);
    remark_->setAlignment(Qt::AlignTop);

    auto* form = new QFormLayout;
    form->setSpacing(10);
    for (const auto& [label, box] :
         {std::pair(tr("What"), content_), std::pair(tr("Format"), format_), std::pair(tr("Frames"), scope_)}) {
        box->setAccessibleName(label);
        form->addRow(label, box);
    }
    form->addRow(QString(), keepGoing_);
    auto* marks = new QHBoxLayout;
    marks->setSpacing(16);
    marks->addWidget(scaleBar_);
    marks->addWidget(timeStamp_, 1);
    form->addRow(tr("Draw in"), marks);
    if (const std::optional<MemoryEstimate>& memory = engine_.estimate())
        form->addRow(tr("Memory"),
                     makeParagraph(tr("On the device, this %1.").arg(toQt(memory->describe())), Role::Dim));
    form->addRow(tr("File"), where);
    form->addRow(QString(), remark_);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 16, 16, 14);
    grid->setHorizontalSpacing(20);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    grid->addWidget(preview_, 0, 0, 2, 1);
    grid->addLayout(form, 0, 1);
    grid->addWidget(buttons, 1, 1);
    confirm_->setDefault(true);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QString ExportDialog::settingsGroup() const
{
    if (yield_ != Yield::Frames)
        return "export/volume";
    return source_.frames->frameRate() ? "export/video" : "export/picture";
}

void ExportDialog::recallChoices()
{
    QSettings settings;
    settings.beginGroup(settingsGroup());
    const auto recall = [&](QComboBox& box, const QVariant& choice) {
        if (const int index = box.findData(choice); index >= 0)
            box.setCurrentIndex(index);
    };
    recall(*content_, yield_ != Yield::Frames ? "pixels" : settingsGroup().section('/', 1));
    recall(*content_, settings.value("content").toString());
    offerFormats();
    recall(*scope_, settings.value("frames", -1).toInt());
    recall(*format_, settings.value("format").toString());
    keepGoing_->setChecked(settings.value("keep-going").toBool());
    proposeName();
}

void ExportDialog::rememberChoices() const
{
    QSettings settings;
    settings.setValue(folderKey, QFileInfo(path_->text()).absolutePath());
    settings.beginGroup(settingsGroup());
    settings.setValue("content", content().key);
    settings.setValue("format", format().key());
    settings.setValue("frames", int(scope()));
    settings.setValue("keep-going", keepGoing_->isChecked());
}

const ExportContent& ExportDialog::content() const
{
    return contents_.at(content_->currentIndex());
}

const ExportContent::Format& ExportDialog::format() const
{
    return content().formats.at(format_->currentIndex());
}

ExportDialog::Scope ExportDialog::scope() const
{
    return static_cast<Scope>(scope_->currentData().toInt());
}

void ExportDialog::offerFormats()
{
    format_->clear();
    for (const ExportContent::Format& each : content().formats)
        format_->addItem(each.label, each.key());
    preview_->setKind(content().kind);
    if (content().suitsSeveral && scope() == Scope::ThisFrame && scope_->count() > 1)
        scope_->setCurrentIndex(1);
    proposeName();
}

void ExportDialog::proposeName()
{
    QString stem = QFileInfo(source_.name).completeBaseName();
    if (scope() == Scope::AllSources)
        stem = content().isPicture() && yield_ == Yield::Frames ? "{name}" : "all";
    const QString number =
        scope() != Scope::ThisFrame && yield_ != Yield::OnePicture && !format().holdsSeveral ? "-{index}" : "";
    path_->setText(
        QFileInfo(path_->text()).dir().filePath(stem + "-" + content().nameSuffix + number + "." + format().ending));
    review();
}

void ExportDialog::review()
{
    const QFileInfo file(path_->text());
    QString problem;
    if (file.fileName().isEmpty() || file.isDir())
        problem = tr("Give the file a name.");
    else if (!file.dir().exists())
        problem = tr("That folder does not exist.");
    else
        problem = content().obstacleIn(workspace_.pipeline());
    const bool replaces = problem.isEmpty() && file.exists();
    QString remark = content().explanation;
    if (replaces)
        remark = tr("There is a file of that name already.");
    else if (file.fileName().contains('{'))
        remark += " " + tr("Several files are made, and replace any of the same names.");

    setRole(*remark_, problem.isEmpty() && !replaces ? Role::Dim : Role::Problem);
    remark_->setText(problem.isEmpty() ? remark : problem);
    keepGoing_->setEnabled(scope() != Scope::ThisFrame);
    const bool isCalibrated = engine_.preview() && Scale::of(engine_.preview()->result).isCalibrated();
    scaleBar_->setEnabled(content().hasMarks() && (isCalibrated || scaleBar_->isChecked()));
    scaleBar_->setToolTip(isCalibrated ? QString() : tr("It needs a pixel size, which is set under Measure."));
    timeStamp_->setEnabled(content().hasMarks() || content().kind == ExportContent::Kind::Report);
    confirm_->setText(replaces ? tr("Replace") : tr("Export"));
    confirm_->setEnabled(problem.isEmpty());
}

void ExportDialog::browse()
{
    const QString chosen =
        QFileDialog::getSaveFileName(this, tr("Export"), path_->text(), {}, nullptr, QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty())
        path_->setText(chosen);
}

void ExportDialog::accept()
{
    // Without an ending the name is not yet the file's, so the person sees it once more, with any warning.
    if (QFileInfo(path_->text()).suffix().isEmpty()) {
        path_->setText(path_->text() + "." + format().ending);
        if (QFileInfo::exists(path_->text()))
            return;
    }

    ExportRequest request{.keepsGoing = keepGoing_->isEnabled() && keepGoing_->isChecked(),
                          .csvStyle = format().csvStyle};
    if (scope() != Scope::AllSources)
        request.reportedFrame = frame_;
    request.outputs.*content().output = path_->text().toStdString();
    for (const Source& source : workspace_.sources()) {
        if (scope() == Scope::AllSources || source.id() == source_.id())
            request.sources.push_back({source.id(), source.input()});
    }
    if (scope() == Scope::ThisFrame)
        request.onlyFrame = frame_;
    rememberChoices();
    engine_.startExport(std::move(request));
    QDialog::accept();
}

} // namespace ocellus
