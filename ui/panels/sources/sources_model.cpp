#include "ui/panels/sources/sources_model.h"

#include "ui/controllers/layer_labels.h"
#include "ui/model/qt_support.h"
#include "ui/render/display.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

namespace ocellus::panels {
namespace {

QString iconFor(const model::Source& source)
{
    if (!source.problem.isEmpty())
        return "warning";
    if (source.isCamera())
        return "camera";
    if (!source.frames)
        return "more";
    if (source.frames->frameRate())
        return "video";
    return source.frames->frameCount() > 1 ? "stack" : "picture";
}

/// Uses a stack's middle slice, since the first is often empty, and a video's first frame, which decodes fastest.
QImage thumbnailOf(FrameSource& frames)
{
    const Frame frame = frames.read(frames.frameRate() ? 0 : frames.frameCount() / 2, allocateOnHeap);
    const Image image = render::mipmapsOf(frame.image).back();
    return render::render(image, render::DisplayMapping::of(render::IntensityStats::of(image, frame)))
        .scaled(SourcesModel::thumbnailSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

} // namespace

SourcesModel::SourcesModel(model::Workspace& workspace, controllers::BatchCounter& batchCounter, QObject* parent)
    : QAbstractListModel(parent), workspace_(workspace), batchCounter_(batchCounter)
{
    connect(&workspace, &model::Workspace::sourcesChanged, this, [this] {
        beginResetModel();
        rows_ = static_cast<int>(workspace_.sources().size());
        std::erase_if(thumbnails_, [this](const auto& entry) { return workspace_.rowOf(entry.first) < 0; });
        endResetModel();
    });
    connect(&workspace, &model::Workspace::sourceOpened, this, [this](int row) {
        thumbnails_.erase(workspace_.sources().at(row).id());
        refresh(row);
    });
    connect(&batchCounter, &controllers::BatchCounter::countsChanged, this,
            [this](int id) { refresh(workspace_.rowOf(id)); });
    connect(&batchCounter, &controllers::BatchCounter::cleared, this,
            [this] { Q_EMIT dataChanged(index(0), index(rows_ - 1)); });
    connect(&workspace, &model::Workspace::measurementChanged, this, [this] {
        if (rows_ > 0)
            Q_EMIT dataChanged(index(0), index(rows_ - 1));
    });
    connect(this, &SourcesModel::thumbnailRequested, this, &SourcesModel::makeThumbnail);
}

void SourcesModel::refresh(int row)
{
    if (row >= 0 && row < rows_)
        Q_EMIT dataChanged(index(row), index(row));
}

void SourcesModel::makeThumbnail(int sourceId)
{
    thumbnails_[sourceId] = {};
    worker_.post([this, sourceId, frames = workspace_.sources().at(workspace_.rowOf(sourceId)).frames] {
        try {
            model::postTo(this, [this, sourceId, thumbnail = closing_ ? QImage() : thumbnailOf(*frames)] {
                thumbnails_[sourceId] = thumbnail;
                refresh(workspace_.rowOf(sourceId));
            });
        } catch (...) {
            // The row keeps its icon. The error is shown when the user views that frame.
        }
    });
}

int SourcesModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : rows_;
}

QVariant SourcesModel::data(const QModelIndex& cell, int role) const
{
    if (cell.row() >= std::ssize(workspace_.sources()))
        return {};
    const model::Source& source = workspace_.sources()[cell.row()];
    switch (role) {
    case Qt::DisplayRole:
        return source.name;
    case Qt::DecorationRole:
        return decorationOf(source);
    case Qt::ToolTipRole:
        return widgets::plainToolTip(problemOf(source).isEmpty() ? model::toQt(source.input().path)
                                                                 : problemOf(source));
    case Qt::AccessibleDescriptionRole:
    case Detail:
        return detailOf(source);
    case HasProblem:
        return !problemOf(source).isEmpty();
    default:
        return {};
    }
}

QVariant SourcesModel::decorationOf(const model::Source& source) const
{
    const auto known = thumbnails_.find(source.id());
    if (known != thumbnails_.end() && !known->second.isNull())
        return known->second;
    if (known == thumbnails_.end() && source.frames && !source.isCamera())
        Q_EMIT thumbnailRequested(source.id());
    return widgets::lineIcon(iconFor(source));
}

QString SourcesModel::problemOf(const model::Source& source) const
{
    const controllers::SourceCounts* counts = batchCounter_.countsOf(source.id());
    return source.problem.isEmpty() && counts ? counts->problem : source.problem;
}

QString SourcesModel::detailOf(const model::Source& source) const
{
    const controllers::SourceCounts* counts = batchCounter_.countsOf(source.id());
    if (source.isCamera())
        return tr("Camera");
    if (source.isMissing)
        return tr("Missing");
    if (!source.problem.isEmpty() || (counts && counts->hasFailed))
        return problemOf(source).section("\": ", -1); // The row has the file's name already.
    if (!source.frames)
        return tr("Opening…");

    const int frames = source.frames->frameCount();
    QStringList parts;
    if (const std::string group = analysis::groupOf(workspace_.measurementSettings().groups, source.input().path);
        !group.empty() && model::toQt(group) != source.name)
        parts << model::toQt(group);
    if (counts && counts->skipped > 0)
        parts << tr("%L1 unreadable").arg(counts->skipped);
    for (const auto& [schema, count] : counts ? counts->rows : controllers::SourceCounts().rows)
        parts << controllers::describeCount(*schema, count);
    if (counts && !counts->isComplete)
        parts << tr("%L1 of %L2").arg(counts->frames).arg(frames);
    else if (frames > 1)
        parts << tr("%L1 frames").arg(frames);
    return parts.isEmpty() ? tr("Image") : parts.join(" · ");
}

} // namespace ocellus::panels
