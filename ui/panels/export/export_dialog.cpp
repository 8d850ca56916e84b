#include "ui/panels/export/export_dialog.h"

#include "engine/base/paths.h"
#include "engine/io/output_series.h"
#include "engine/platform/files.h"
#include "ui/model/qt_support.h"
#include "ui/panels/export/export_preview.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace ocellus::panels {
namespace {

constexpr const char* folderKey = "export/folder";

/// Returns the paths that exist. All are in `folder`, which is listed once because there may be thousands.
std::set<std::string> existingAmong(std::span<const std::string> paths, const QDir& folder)
{
    if (paths.empty())
        return {};
    if (paths.size() == 1)
        return QFileInfo::exists(model::toQt(paths.front())) ? std::set{paths.front()} : std::set<std::string>();
    std::set<std::string> names;
    for (const QString& name : folder.entryList(QDir::Files | QDir::Hidden, QDir::Unsorted))
        names.insert(platform::comparablePath(name.toStdString()));
    std::set<std::string> existing;
    for (const std::string& path : paths) {
        if (names.contains(platform::comparablePath(fileNameOf(path))))
            existing.insert(path);
    }
    return existing;
}

QString describeReplacing(const std::set<std::string>& existing, std::size_t planned)
{
    const QString first = QFileInfo(model::toQt(*existing.begin())).fileName();
    if (planned == 1)
        return ExportDialog::tr("%1 exists already. Replace it?").arg(first);
    if (existing.size() == 1)
        return ExportDialog::tr("1 of the %L1 files exists already: %2. Replace it?").arg(planned).arg(first);
    return ExportDialog::tr("%L1 of the %L2 files exist already, such as %3. Replace them?")
        .arg(existing.size())
        .arg(planned)
        .arg(first);
}

} // namespace

ExportDialog::ExportDialog(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::ExportController& exports, controllers::ObjectScan& objectScan, QWidget* parent)
    : QDialog(parent), workspace_(workspace), previews_(previews), exports_(exports),
      outputKind_(ops::outputKindOf(workspace.pipeline())), source_(*workspace.currentSource()),
      frame_(workspace.frame()), content_(new QComboBox), format_(new QComboBox), scope_(new QComboBox),
      skipUnreadable_(new QCheckBox(tr("Skip frames that cannot be read"))),
      scaleBar_(makeMarkBox(tr("Scale bar"), &Appearance::hasScaleBar)),
      timeStamp_(makeMarkBox(tr("Time stamp"), &Appearance::hasTimeStamp)),
      path_(new QLineEdit(QDir(QSettings().value(folderKey, QDir::currentPath()).toString()).filePath("-"))),
      hint_(widgets::makeWrappedLabel()), confirm_(new QPushButton),
      preview_(new ExportPreview(workspace, previews, objectScan))
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);

    // An export runs the whole pipeline, so the preview must show its final output.
    workspace.showStep(std::nullopt);
    if (outputKind_ != ops::OutputKind::Frames)
        workspace.setComparing(false);
    for (const ExportContent& each : contents_)
        content_->addItem(each.label, each.key);
    populateScopes();
    setUpLayout();
    connect(content_, &QComboBox::activated, this, &ExportDialog::populateFormats);
    connect(format_, &QComboBox::activated, this, &ExportDialog::suggestFileName);
    connect(scope_, &QComboBox::activated, this, &ExportDialog::suggestFileName);
    connect(path_, &QLineEdit::textChanged, this, &ExportDialog::validate);
    restoreChoices();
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

void ExportDialog::populateScopes()
{
    const int frames = workspace_.frameCount();
    if (outputKind_ == ops::OutputKind::Frames || frames == 1)
        scope_->addItem(frames > 1 ? tr("Frame %1 only").arg(frame_) : tr("This image"), int(Scope::ThisFrame));
    if (frames > 1)
        scope_->addItem(tr("All %1 frames").arg(frames), int(Scope::ThisSource));
    if (workspace_.sources().size() > 1)
        scope_->addItem(tr("All %1 sources").arg(workspace_.sources().size()), int(Scope::AllSources));
    scope_->setEnabled(scope_->count() > 1);
}

void ExportDialog::setUpLayout()
{
    auto* browseButton = new QPushButton(tr("Browse…"));
    browseButton->setAutoDefault(false);
    path_->setAccessibleName(tr("File"));
    auto* pathRow = new QHBoxLayout;
    pathRow->addWidget(path_);
    pathRow->addWidget(browseButton);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    constexpr int fieldWidth = 440;
    hint_->setFixedSize(fieldWidth, 3 * fontMetrics().lineSpacing() + 4);
    hint_->setAlignment(Qt::AlignTop);

    auto* form = new QFormLayout;
    form->setSpacing(10);
    for (const auto& [label, box] :
         {std::pair(tr("What"), content_), std::pair(tr("Format"), format_), std::pair(tr("Frames"), scope_)}) {
        box->setAccessibleName(label);
        form->addRow(label, box);
    }
    form->addRow(QString(), skipUnreadable_);
    auto* marks = new QHBoxLayout;
    marks->setSpacing(16);
    marks->addWidget(scaleBar_);
    marks->addWidget(timeStamp_, 1);
    form->addRow(tr("Include"), marks);
    if (const std::optional<plan::MemoryEstimate>& memory = previews_.estimate())
        form->addRow(tr("Memory"),
                     widgets::makeWrappedLabel(tr("On the device, this %1.").arg(model::toQt(memory->describe())),
                                               widgets::Role::Dim));
    form->addRow(tr("File"), pathRow);
    form->addRow(QString(), hint_);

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
    if (outputKind_ != ops::OutputKind::Frames)
        return "export/volume";
    return source_.frames->frameRate() ? "export/video" : "export/picture";
}

void ExportDialog::restoreChoices()
{
    QSettings settings;
    settings.beginGroup(settingsGroup());
    const auto restore = [&](QComboBox& box, const QVariant& choice) {
        if (const int index = box.findData(choice); index >= 0)
            box.setCurrentIndex(index);
    };
    restore(*content_, outputKind_ != ops::OutputKind::Frames ? "pixels" : settingsGroup().section('/', 1));
    restore(*content_, settings.value("content").toString());
    populateFormats();
    if (workspace_.measurementSettings().groups.empty())
        restore(*scope_, settings.value("frames", -1).toInt());
    restore(*format_, settings.value("format").toString());
    skipUnreadable_->setChecked(settings.value("keep-going").toBool());
    suggestFileName();
}

void ExportDialog::saveChoices() const
{
    QSettings settings;
    settings.setValue(folderKey, QFileInfo(path_->text()).absolutePath());
    settings.beginGroup(settingsGroup());
    settings.setValue("content", content().key);
    settings.setValue("format", format().key());
    settings.setValue("frames", int(scope()));
    settings.setValue("keep-going", skipUnreadable_->isChecked());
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

void ExportDialog::populateFormats()
{
    format_->clear();
    for (const ExportContent::Format& each : content().formats)
        format_->addItem(each.label, each.key());
    preview_->setKind(content().kind);
    if (content().prefersAllFrames && scope() == Scope::ThisFrame && scope_->count() > 1)
        scope_->setCurrentIndex(1);
    if (const int all = scope_->findData(int(Scope::AllSources));
        all >= 0 && content().prefersAllFrames && !workspace_.measurementSettings().groups.empty())
        scope_->setCurrentIndex(all);
    suggestFileName();
}

void ExportDialog::suggestFileName()
{
    QString stem = QFileInfo(source_.name).completeBaseName();
    if (scope() == Scope::AllSources)
        stem = content().isImage() && outputKind_ == ops::OutputKind::Frames ? "{name}" : "all";
    const QString number =
        scope() != Scope::ThisFrame && outputKind_ != ops::OutputKind::SingleImage && !format().isMultiFrame
            ? "-{index}"
            : "";
    path_->setText(
        QFileInfo(path_->text()).dir().filePath(stem + "-" + content().nameSuffix + number + "." + format().extension));
    validate();
}

std::vector<std::string> ExportDialog::plannedPaths() const
{
    const std::string pattern = path_->text().toStdString();
    if (!io::isNamePattern(pattern) || content().kind == ExportContent::Kind::Trace)
        return {pattern};

    std::vector<std::string> sourceOfFrame;
    for (const model::Source& source : workspace_.sources()) {
        if (scope() != Scope::AllSources && source.id() != source_.id())
            continue;
        for (int index = 0; index < source.frameCountInExports(); ++index)
            sourceOfFrame.push_back(source.frames ? source.frames->sourceOf(index).name : source.input().path);
    }
    const auto count = static_cast<int>(sourceOfFrame.size());
    const int first = scope() == Scope::ThisFrame ? frame_ : 0;
    const bool isOneFrame = scope() == Scope::ThisFrame || outputKind_ == ops::OutputKind::SingleImage;
    const FrameRange frames{first, isOneFrame ? std::min(first + 1, count) : count};
    std::vector<std::string> paths;
    for (const io::PlannedFile& file : io::planFiles(
             pattern, [&](int index) { return sourceOfFrame[index]; }, frames))
        paths.push_back(file.path);
    return paths;
}

void ExportDialog::validate()
{
    const QFileInfo file(path_->text());
    QString problem;
    if (file.fileName().isEmpty() || (file.isDir() && file.suffix() != "zarr"))
        problem = tr("Give the file a name.");
    else if (!file.dir().exists())
        problem = tr("That folder does not exist.");
    else
        problem = content().unmetRequirement(workspace_.pipeline(), workspace_.measurementSettings());
    const std::vector<std::string> paths = problem.isEmpty() ? plannedPaths() : std::vector<std::string>();
    overwritten_ = existingAmong(paths, file.dir());
    const bool replaces = !overwritten_.empty();
    QString hint = content().explanation;
    if (replaces)
        hint = describeReplacing(overwritten_, paths.size());
    else if (paths.size() > 1)
        hint += " " + tr("This writes %L1 files.").arg(paths.size());
    preview_->setFirstFrame(scope() == Scope::AllSources ? workspace_.globalFrameOffset() : 0);

    widgets::setRole(*hint_, problem.isEmpty() && !replaces ? widgets::Role::Dim : widgets::Role::Problem);
    hint_->setText(problem.isEmpty() ? hint : problem);
    skipUnreadable_->setEnabled(scope() != Scope::ThisFrame);
    const bool isCalibrated = previews_.preview() && UnitScale::of(previews_.preview()->result).isCalibrated();
    scaleBar_->setEnabled(content().hasMarks() && (isCalibrated || scaleBar_->isChecked()));
    scaleBar_->setToolTip(isCalibrated ? QString() : tr("Set a pixel size under Measure first."));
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
    // Stay open if a file would be overwritten without a warning, as can happen when the extension is added here.
    const std::set<std::string> confirmed = overwritten_;
    if (QFileInfo(path_->text()).suffix().isEmpty())
        path_->setText(path_->text() + "." + format().extension);
    validate();
    if (!std::ranges::includes(confirmed, overwritten_))
        return;

    controllers::ExportRequest request{.skipsUnreadable = skipUnreadable_->isEnabled() && skipUnreadable_->isChecked(),
                                       .csvStyle = format().csvStyle,
                                       .reportedFrame =
                                           frame_ + (scope() == Scope::AllSources ? workspace_.globalFrameOffset() : 0),
                                       .replaceable = overwritten_};
    request.outputs.*content().output = path_->text().toStdString();
    for (const model::Source& source : workspace_.sources()) {
        if (scope() == Scope::AllSources || source.id() == source_.id())
            request.sources.push_back({source.id(), source.input()});
    }
    if (scope() == Scope::ThisFrame)
        request.onlyFrame = frame_;
    saveChoices();
    exports_.startExport(std::move(request));
    QDialog::accept();
}

} // namespace ocellus::panels
