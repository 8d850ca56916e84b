#include "ui/export/export_dialog.h"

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

struct Format {
    QString label, ending;
    bool holdsSeveral = true;
};

struct Content {
    QString label, nameSuffix, explanation;
    std::string Outputs::*output;
    std::vector<Format> formats;
    bool suitsSeveral = false; ///< Of little use for a single frame
};

const std::vector<Content>& contents()
{
    using Dialog = ExportDialog;
    static const std::vector<Content> all{
        {Dialog::tr("Annotated picture"),
         "annotated",
         Dialog::tr("The picture at full size, with its findings drawn on it."),
         &Outputs::annotated,
         {{"PNG", "png", false}, {"JPEG", "jpg", false}}},
        {Dialog::tr("Annotated video"),
         "annotated",
         Dialog::tr("Every frame at its own time, with its findings drawn on it."),
         &Outputs::annotated,
         {{"MP4", "mp4"}},
         true},
        {Dialog::tr("Filtered pixels"),
         "filtered",
         Dialog::tr("The values after the last filter. TIFF and NumPy keep them exactly."),
         &Outputs::pixels,
         {{"TIFF", "tif"}, {"NumPy", "npy"}, {"PNG", "png", false}}},
        {Dialog::tr("Findings"),
         "findings",
         Dialog::tr("Every circle, line, segment, keypoint and object as numbers."),
         &Outputs::results,
         {{"CSV", "csv"}, {"JSON", "json"}}},
        {Dialog::tr("When the object appears"),
         "appearances",
         Dialog::tr("The first and the last frame and time of each stretch in which the object is found."),
         &Outputs::appearances,
         {{"CSV", "csv"}},
         true},
        {Dialog::tr("Trace"),
         "trace",
         Dialog::tr("Runs these frames again, and records each transfer and kernel for Perfetto."),
         &Outputs::trace,
         {{"Chrome JSON", "json"}},
         true}};
    return all;
}

constexpr const char* folderKey = "export/folder";

} // namespace

ExportDialog::ExportDialog(const Workspace& workspace, EngineBridge& engine, QWidget* parent)
    : QDialog(parent), workspace_(workspace), engine_(engine), source_(*workspace.currentSource()),
      frame_(workspace.frame()), content_(new QComboBox), format_(new QComboBox), scope_(new QComboBox),
      keepGoing_(new QCheckBox(tr("Skip frames that cannot be read"))),
      path_(new QLineEdit(QDir(QSettings().value(folderKey, QDir::currentPath()).toString()).filePath("-"))),
      remark_(makeParagraph())
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const Content& content : contents())
        content_->addItem(content.label);
    const int frames = workspace.frameCount();
    if (workspace.yield() == Yield::Frames || frames == 1)
        scope_->addItem(frames > 1 ? tr("Frame %1 only").arg(frame_) : tr("This picture"), int(Scope::ThisFrame));
    if (frames > 1)
        scope_->addItem(tr("All %1 frames").arg(frames), int(Scope::ThisSource));
    if (workspace.sources().size() > 1 && std::ranges::none_of(workspace.sources(), &std::string::empty, &Source::path))
        scope_->addItem(tr("All %1 sources").arg(workspace.sources().size()), int(Scope::AllSources));
    scope_->setEnabled(scope_->count() > 1);

    auto* browseButton = new QPushButton(tr("Browse…"));
    browseButton->setAutoDefault(false);
    auto* where = new QHBoxLayout;
    where->addWidget(path_);
    where->addWidget(browseButton);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    confirm_ = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
    confirm_->setDefault(true);
    constexpr int fieldWidth = 500;
    remark_->setFixedSize(fieldWidth, 2 * fontMetrics().lineSpacing() + 4);
    remark_->setAlignment(Qt::AlignTop);

    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 14);
    form->setSpacing(10);
    form->setSizeConstraint(QLayout::SetFixedSize);
    for (const auto& [label, box] :
         {std::pair(tr("What"), content_), std::pair(tr("Format"), format_), std::pair(tr("Frames"), scope_)}) {
        box->setAccessibleName(label);
        form->addRow(label, box);
    }
    form->addRow(QString(), keepGoing_);
    if (const std::optional<MemoryEstimate>& memory = engine.estimate())
        form->addRow(tr("Memory"),
                     makeParagraph(tr("On the device, this %1.").arg(toQt(memory->describe())), Role::Dim));
    path_->setAccessibleName(tr("File"));
    form->addRow(tr("File"), where);
    form->addRow(QString(), remark_);
    form->addRow(buttons);

    connect(content_, &QComboBox::currentIndexChanged, this, &ExportDialog::offerFormats);
    connect(format_, &QComboBox::activated, this, &ExportDialog::proposeName);
    connect(scope_, &QComboBox::activated, this, &ExportDialog::proposeName);
    connect(path_, &QLineEdit::textChanged, this, &ExportDialog::review);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto suits = [&](const Content& content) {
        if (workspace.yield() != Yield::Frames)
            return content.output == &Outputs::pixels;
        return content.suitsSeveral == source_.frames->frameRate().has_value();
    };
    content_->setCurrentIndex(static_cast<int>(std::ranges::find_if(contents(), suits) - contents().begin()));
    offerFormats();
}

ExportDialog::Scope ExportDialog::scope() const
{
    return static_cast<Scope>(scope_->currentData().toInt());
}

void ExportDialog::offerFormats()
{
    const Content& content = contents().at(content_->currentIndex());
    format_->clear();
    for (const Format& format : content.formats)
        format_->addItem(format.label);
    if (content.suitsSeveral && scope() == Scope::ThisFrame && scope_->count() > 1)
        scope_->setCurrentIndex(1);
    proposeName();
}

void ExportDialog::proposeName()
{
    const Content& content = contents().at(content_->currentIndex());
    const Format& format = content.formats.at(format_->currentIndex());
    const bool isPicture = content.output == &Outputs::annotated || content.output == &Outputs::pixels;
    QString stem = QFileInfo(source_.name).completeBaseName();
    if (scope() == Scope::AllSources)
        stem = isPicture && workspace_.yield() == Yield::Frames ? "{name}" : "all";
    const QString number =
        scope() != Scope::ThisFrame && workspace_.yield() != Yield::OnePicture && !format.holdsSeveral ? "-{index}"
                                                                                                       : "";
    path_->setText(
        QFileInfo(path_->text()).dir().filePath(stem + "-" + content.nameSuffix + number + "." + format.ending));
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
    else if (contents().at(content_->currentIndex()).output == &Outputs::appearances && !workspace_.soughtFile())
        problem = tr("Pick an object first.");
    const bool replaces = problem.isEmpty() && file.exists();
    QString remark = contents().at(content_->currentIndex()).explanation;
    if (replaces)
        remark = tr("There is a file of that name already.");
    else if (file.fileName().contains('{'))
        remark += " " + tr("Several files are made, and replace any of the same names.");

    setRole(*remark_, problem.isEmpty() && !replaces ? Role::Dim : Role::Problem);
    remark_->setText(problem.isEmpty() ? remark : problem);
    keepGoing_->setEnabled(scope() != Scope::ThisFrame);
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
    const Content& content = contents().at(content_->currentIndex());
    if (QFileInfo(path_->text()).suffix().isEmpty()) {
        path_->setText(path_->text() + "." + content.formats.at(format_->currentIndex()).ending);
        if (QFileInfo::exists(path_->text()))
            return;
    }

    ExportRequest request{.keepsGoing = keepGoing_->isEnabled() && keepGoing_->isChecked()};
    request.outputs.*content.output = path_->text().toStdString();
    for (const Source& source : workspace_.sources()) {
        if (scope() == Scope::AllSources || source.id == source_.id)
            request.inputs.push_back({source.path, source.planes});
    }
    if (scope() == Scope::ThisFrame)
        request.onlyFrame = frame_;
    QSettings().setValue(folderKey, QFileInfo(path_->text()).absolutePath());
    engine_.startExport(std::move(request));
    QDialog::accept();
}

} // namespace ocellus
