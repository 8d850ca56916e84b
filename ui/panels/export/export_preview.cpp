#include "ui/panels/export/export_preview.h"

#include "engine/analysis/population.h"
#include "engine/analysis/quantities.h"
#include "ui/model/qt_support.h"
#include "ui/render/annotate.h"
#include "ui/render/overlay.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace ocellus::panels {
namespace {

using Kind = ExportContent::Kind;

constexpr std::size_t maxRows = 12;
constexpr int maxColumns = 6;

/// A table of the first kind of detection that has any rows.
std::vector<QStringList> tableOf(const Detections& detections)
{
    const auto found = std::ranges::find_if_not(detections.tables, &Table::empty);
    if (found == detections.tables.end())
        return {};
    std::vector<QStringList> table(1 + std::min(found->size(), maxRows), {model::toQt(found->schema().singular)});
    table.front() = {"kind"};
    for (const Field& field : found->schema().fields) {
        if (field.isList() || table.front().size() > maxColumns)
            continue;
        table.front() << model::toQt(field.name);
        for (std::size_t row = 1; row < table.size(); ++row)
            table[row] << QString::number(found->find(field.name)->numbers(row - 1).front(), 'g', 5);
    }
    return table;
}

std::vector<QStringList> summaryOf(const FrameResult& result)
{
    analysis::Population population;
    population.add(result);
    std::vector<QStringList> table{{ExportPreview::tr("Of this frame"), {}}};
    for (const analysis::SummaryLine& line :
         analysis::summaryLinesOf(population, analysis::Statistics::of(population.sizes())))
        table.push_back({model::translated(line.label), model::toQt(line.value)});
    return table;
}

std::vector<QStringList> tracksOf(const FrameResult& result)
{
    analysis::Population population;
    population.add(result);
    if (!population.schema())
        return {};
    std::vector<QStringList> table{{"track", model::toQt(analysis::sizeNameOf(*population.schema())), "speed"}};
    for (const auto& [number, track] : population.tracks()) {
        if (table.size() <= maxRows)
            table.push_back({QString::number(number), QString::number(track.size(), 'g', 5),
                             track.speed() ? QString::number(*track.speed(), 'g', 5) : QString()});
    }
    return table;
}

} // namespace

ExportPreview::ExportPreview(const model::Workspace& workspace, const controllers::PreviewController& previews,
                             controllers::ObjectScan& objectScan)
    : workspace_(workspace), previews_(previews), objectScan_(objectScan)
{
    setAccessibleName(tr("Preview"));
    setMinimumSize(380, 260);
    connect(&previews, &controllers::PreviewController::previewChanged, this, qOverload<>(&QWidget::update));
    connect(&objectScan, &controllers::ObjectScan::changed, this, qOverload<>(&QWidget::update));
    connect(&workspace, &model::Workspace::appearanceChanged, this, qOverload<>(&QWidget::update));
}

void ExportPreview::setKind(Kind kind)
{
    kind_ = kind;
    update();
}

void ExportPreview::setFirstFrame(int index)
{
    firstFrame_ = index;
    update();
}

void ExportPreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setPen(widgets::colours().line);
    painter.setBrush(widgets::colours().canvas);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    const QRectF area = rect().adjusted(10, 10, -10, -10);
    const controllers::SharedPreview& preview = previews_.preview();
    if (preview && kind_ == Kind::Summary)
        paintTable(painter, summaryOf(preview->result), area);
    else if (preview && (kind_ == Kind::Detections || kind_ == Kind::Tracks))
        paintTable(painter, kind_ == Kind::Tracks ? tracksOf(preview->result) : tableOf(preview->result.detections),
                   area);
    else if (kind_ == Kind::Appearances)
        paintTable(painter, tableOfAppearances(), area);
    else if (preview && kind_ != Kind::Trace)
        paintImage(painter, *preview, area);
    else
        paintTable(painter, {}, area);
}

void ExportPreview::paintImage(QPainter& painter, const controllers::Preview& preview, const QRectF& area) const
{
    const Shape shape = preview.result.image.shape();
    const double zoom = std::min(area.width() / shape.width, area.height() / shape.height);
    const auto viewTransform =
        render::ViewTransform::of(preview.result, area.center() - zoom * QPointF(shape.width, shape.height) / 2, zoom);
    Appearance appearance = kind_ == Kind::Pixels ? Appearance() : render::forPrint(workspace_.appearance(), shape);
    if (kind_ == Kind::Labels) {
        painter.fillRect(viewTransform.area(), Qt::black);
    } else if (kind_ == Kind::Overlay) {
        painter.fillRect(viewTransform.area(), QBrush(widgets::colours().line, Qt::DiagCrossPattern));
    } else {
        const QImage small = ocellus::render::render(
            preview.after->levels.back(), render::DisplayMapping::of(preview.after->intensityStats, appearance));
        painter.drawImage(viewTransform.area(), small);
    }
    appearance.widthFactor *= std::max(zoom, 0.8 / (appearance.widthFactor * LayerStyle().width));
    if (kind_ == Kind::Pixels)
        return;
    render::paintDetections(painter, preview.result.detections, viewTransform, area, appearance,
                            render::RenderTarget::Screen);
    appearance.hasScaleBar |= kind_ == Kind::Report;
    const render::PaintContext paintContext{viewTransform, area,
                                            zoom * render::PaintContext::forPrint(preview.result).textSize};
    FrameResult exported = preview.result;
    exported.frame.index += firstFrame_;
    if (kind_ != Kind::Rois && kind_ != Kind::Labels)
        render::paintOverlays(painter, render::overlaysOf(exported, paintContext, appearance), viewTransform.area());
}

void ExportPreview::paintTable(QPainter& painter, const Table& table, const QRectF& area) const
{
    painter.setPen(widgets::colours().dim);
    if (table.size() < 2) {
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap,
                         kind_ == Kind::Trace ? tr("The trace will look like the timeline.")
                                              : tr("There is nothing to show yet."));
        return;
    }
    const QSizeF cell(area.width() / static_cast<double>(table.front().size()), area.height() / (maxRows + 1));
    for (int row = 0; row < std::ssize(table); ++row) {
        for (int column = 0; column < table[row].size(); ++column)
            painter.drawText(QRectF(area.topLeft() + QPointF(column * cell.width(), row * cell.height()), cell),
                             Qt::AlignRight | Qt::AlignVCenter, table[row][column]);
        painter.setPen(widgets::colours().text);
    }
}

ExportPreview::Table ExportPreview::tableOfAppearances() const
{
    Table table{{"first_frame", "last_frame", "most_inliers"}};
    const std::vector<std::optional<controllers::FrameMatch>>& matches = objectScan_.matches();
    const auto isSeen = [](std::optional<controllers::FrameMatch> match) { return match && match->isFound; };
    for (auto first = std::ranges::find_if(matches, isSeen); first != matches.end() && table.size() <= maxRows;) {
        const auto end = std::find_if_not(first, matches.end(), isSeen);
        table.push_back({QString::number(firstFrame_ + (first - matches.begin())),
                         QString::number(firstFrame_ + (end - matches.begin()) - 1),
                         QString::number((*std::max_element(first, end))->inliers)});
        first = std::find_if(end, matches.end(), isSeen);
    }
    return table;
}

} // namespace ocellus::panels
