#include "ui/workspace/workspace.h"

#include "engine/core/error.h"
#include "engine/document/pipeline_file.h"
#include "engine/ops/operation.h"
#include "engine/samples/samples.h"
#include "ui/workspace/qt_support.h"

#include <QDir>
#include <QFileInfo>

namespace ocellus {

Workspace::~Workspace()
{
    closing_ = true;
}

const Source* Workspace::currentSource() const
{
    return currentRow_ < 0 ? nullptr : &sources_[currentRow_];
}

void Workspace::open(const QStringList& paths)
{
    const auto firstNew = static_cast<int>(sources_.size());
    for (const QString& path : paths) {
        if (path.endsWith(".json", Qt::CaseInsensitive))
            loadPipeline(path);
        else
            addSource(QFileInfo(QDir::cleanPath(path)).fileName(), [path] { return path.toStdString(); });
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

void Workspace::addSource(const QString& name, std::function<std::string()> locate)
{
    sources_.push_back({.id = ++lastId_, .name = name});
    openers_.post([this, source = sources_.back(), locate = std::move(locate)]() mutable {
        if (closing_)
            return;
        try {
            source.path = locate();
            // One bad picture must not keep the rest of its folder from being seen.
            const BadFiles badFiles = QFileInfo(toQt(source.path)).isDir() ? BadFiles::Defer : BadFiles::Refuse;
            source.frames = std::make_shared<Inputs>(std::span(&source.path, 1), badFiles);
        } catch (...) {
            source.problem = currentError().what();
        }
        postTo(this, [this, source] { finishOpening(source); });
    });
}

void Workspace::finishOpening(const Source& opened)
{
    const auto source = std::ranges::find(sources_, opened.id, &Source::id);
    if (source == sources_.end())
        return;
    *source = opened;
    Q_EMIT sourcesChanged();
    if (&*source == currentSource())
        announceCurrentSource();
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

void Workspace::announceCurrentSource()
{
    frame_ = 0;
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
