#include "ui/workspace/workspace.h"

#include "engine/core/error.h"
#include "engine/document/pipeline_file.h"
#include "engine/io/picture_writer.h"
#include "engine/ops/operation.h"
#include "engine/samples/samples.h"
#include "ui/workspace/qt_support.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

namespace ocellus {

namespace {

/// A hyperstack opens on its first channel and its first stack, unless others were chosen.
void openFrames(Source& source)
{
    // One bad picture must not keep the rest of its folder from being seen.
    const BadFiles badFiles = QFileInfo(toQt(source.path)).isDir() ? BadFiles::Defer : BadFiles::Refuse;
    const auto open = [&] { return std::make_shared<Inputs>(std::span(&source.path, 1), badFiles, source.planes); };
    source.frames = open();
    const std::optional<Hyperstack> stack = source.frames->hyperstack();
    const PlaneChoice given = source.planes;
    if (stack && stack->channels > 1)
        source.planes.channel = given.channel.value_or(0);
    if (stack && stack->slices > 1 && stack->times > 1)
        source.planes.time = given.time.value_or(0);
    if (source.planes != given)
        source.frames = open();
}

/// Named by its content, so that no file which a pipeline names is ever replaced by another picture.
std::string keepAsReference(const Image& picture)
{
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ocellus/references");
    folder.mkpath(".");
    const QByteArrayView bytes(picture.bytes().data(), std::ssize(picture.bytes()));
    const QString digest = QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex().left(12);
    std::string path =
        folder.filePath(QString("%1x%2-%3.tif").arg(picture.shape().width).arg(picture.shape().height).arg(digest))
            .toStdString();
    const std::unique_ptr<Writer> writer = openTiffWriter(path, {});
    writer->write({.picture = picture});
    writer->close()->commit();
    return path;
}

} // namespace

Workspace::~Workspace()
{
    closing_ = true;
}

const Source* Workspace::currentSource() const
{
    return currentRow_ < 0 ? nullptr : &sources_[currentRow_];
}

void Workspace::open(const QStringList& paths, const PlaneChoice& planes)
{
    const auto firstNew = static_cast<int>(sources_.size());
    for (const QString& path : paths) {
        if (path.endsWith(".json", Qt::CaseInsensitive))
            loadPipeline(path);
        else
            addSource(
                QFileInfo(QDir::cleanPath(path)).fileName(), [path] { return path.toStdString(); }, planes);
    }
    Q_EMIT sourcesChanged();
    selectSource(firstNew);
}

void Workspace::openSample(const Sample& sample)
{
    addSource(toQt(sample.fileName()), [&sample] { return sample.cachedFile(); });
    Q_EMIT sourcesChanged();
    selectSource(static_cast<int>(sources_.size()) - 1);

    const Step step = parseStep(catalogue(), sample.step);
    Pipeline pipeline = pipeline_ == samplePipeline_ ? Pipeline{} : pipeline_;
    if (std::ranges::count(pipeline, step.operation, &Step::operation) == 0)
        pipeline.push_back(step);
    samplePipeline_ = {step};
    setPipeline(std::move(pipeline));
}

void Workspace::addSource(const QString& name, std::function<std::string()> locate, const PlaneChoice& planes)
{
    sources_.push_back({.id = ++lastId_, .name = name, .planes = planes});
    startOpening(sources_.back(), std::move(locate));
}

void Workspace::choosePlanes(const PlaneChoice& planes)
{
    Source& source = sources_.at(currentRow_);
    source.planes = planes;
    startOpening(source, [path = source.path] { return path; });
}

void Workspace::startOpening(Source source, std::function<std::string()> locate)
{
    openers_.post([this, source = std::move(source), locate = std::move(locate)]() mutable {
        if (closing_)
            return;
        try {
            source.path = locate();
            openFrames(source);
        } catch (...) {
            source.problem = currentError().what();
        }
        postTo(this, [this, source] { finishOpening(source); });
    });
}

void Workspace::finishOpening(const Source& opened)
{
    const auto source = std::ranges::find(sources_, opened.id, &Source::id);
    // Two choices may be opened at once, and only the later counts.
    const bool wasOpen = source != sources_.end() && source->frames;
    if (source == sources_.end() || (wasOpen && source->planes != opened.planes))
        return;
    *source = opened;
    Q_EMIT sourcesChanged();
    if (&*source == currentSource())
        announceCurrentSource(wasOpen ? frame_ : 0);
}

void Workspace::selectSource(int row)
{
    if (row == currentRow_ || row < 0 || row >= std::ssize(sources_))
        return;
    currentRow_ = row;
    announceCurrentSource();
}

void Workspace::removeSource(int row)
{
    if (row < 0 || row >= std::ssize(sources_))
        return;
    const bool wasCurrent = row == currentRow_;
    sources_.erase(sources_.begin() + row);
    if (row < currentRow_ || currentRow_ == std::ssize(sources_))
        --currentRow_;
    Q_EMIT sourcesChanged();
    if (wasCurrent)
        announceCurrentSource();
}

void Workspace::announceCurrentSource(int frame)
{
    frame_ = frame < frameCount() ? frame : 0;
    Q_EMIT currentSourceChanged();
    Q_EMIT resultOutdated();
}

int Workspace::frameCount() const
{
    const Source* source = currentSource();
    return source && source->frames ? source->frames->frameCount() : 0;
}

void Workspace::showFrame(int frame)
{
    if (frame == frame_ || frame < 0 || frame >= frameCount())
        return;
    frame_ = frame;
    Q_EMIT frameChanged();
    if (yield() == Yield::Frames)
        Q_EMIT resultOutdated();
}

void Workspace::setPipeline(Pipeline pipeline)
{
    pipeline_ = std::move(pipeline);
    Q_EMIT stepsRearranged();
    Q_EMIT resultOutdated();
}

int Workspace::addStep(const OperationInfo& operation)
{
    using Role = OperationInfo::Role;
    auto index = static_cast<int>(pipeline_.size());
    while (operation.role == Role::Filter && index > 0 && pipeline_[index - 1].operation->role == Role::Detector)
        --index;
    Pipeline pipeline = pipeline_;
    pipeline.insert(pipeline.begin() + index, {.operation = &operation});
    setPipeline(std::move(pipeline));
    return index;
}

void Workspace::removeStep(int index)
{
    Pipeline pipeline = pipeline_;
    pipeline.erase(pipeline.begin() + index);
    setPipeline(std::move(pipeline));
}

void Workspace::moveStep(int from, int to)
{
    Pipeline pipeline = pipeline_;
    pipeline.erase(pipeline.begin() + from);
    pipeline.insert(pipeline.begin() + to, pipeline_[from]);
    setPipeline(std::move(pipeline));
}

void Workspace::changeStep(int index, Step step)
{
    if (step == pipeline_.at(index))
        return;
    pipeline_[index] = std::move(step);
    Q_EMIT stepChanged(index);
    Q_EMIT resultOutdated();
}

void Workspace::lookFor(const Image& picture)
{
    openers_.post([this, picture] {
        try {
            postTo(this, [this, path = keepAsReference(picture)] {
                const int place =
                    findsObjects(pipeline_) ? *findsObjects(pipeline_) : addStep(findOperation(catalogue(), "match"));
                Step step = pipeline_[place];
                step.settings.set(*step.operation->pictureSetting(), FileName{path});
                changeStep(place, std::move(step));
            });
        } catch (const Error& error) {
            postTo(this, [this, message = QString(error.what())] { Q_EMIT problemArose(message); });
        }
    });
}

std::optional<std::string> Workspace::soughtFile() const
{
    const std::optional<int> place = findsObjects(pipeline_);
    if (!place)
        return std::nullopt;
    const Step& step = pipeline_[*place];
    const auto* file = std::get_if<FileName>(&step.settings.valueOf(*step.operation->pictureSetting()));
    return file ? file->path : "";
}

void Workspace::loadPipeline(const QString& path)
{
    try {
        setPipeline(ocellus::loadPipeline(catalogue(), path.toStdString()));
    } catch (const Error& error) {
        Q_EMIT problemArose(error.what());
    }
}

void Workspace::savePipeline(const QString& path)
{
    try {
        ocellus::savePipeline(pipeline_, path.toStdString());
    } catch (const Error& error) {
        Q_EMIT problemArose(error.what());
    }
}

void Workspace::setShowsOriginal(bool shows)
{
    showsOriginal_ = shows;
    Q_EMIT resultOutdated();
}

} // namespace ocellus
