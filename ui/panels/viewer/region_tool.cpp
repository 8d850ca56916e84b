#include "engine/analysis/regions.h"
#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

using Kind = Region::Kind;

/// Snaps to the nearest pixel corner, since regions follow pixel boundaries.
Point snapToPixelCorner(Point position)
{
    return {std::floor(position.x) + 0.5F, std::floor(position.y) + 0.5F};
}

std::vector<Point> handlesOf(const Region& region)
{
    if (region.kind == Kind::Polygon)
        return region.points;
    const Point a = region.points[0];
    const Point b = region.points[1];
    return {a, {b.x, a.y}, b, {a.x, b.y}};
}

class RegionTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    RegionTool(model::Workspace& workspace, Kind kind, std::function<bool()> isExcluded)
        : Tool(workspace), kind_(kind), isExcluded_(std::move(isExcluded))
    {
    }

    QString hint() const override
    {
        if (drag_ == Drag::Outline)
            return tr("Click the next corner. Double-click the last, or click the first again.");
        const QString start = kind_ == Kind::Polygon ? tr("Click the first corner.") : tr("Drag to draw.");
        return regions().empty() ? start
                                 : start + " " + tr("Drag a corner or an edge to change a region. Del removes it.");
    }

    void press(const PointerEvent& pointer) override
    {
        const Point position = snapToPixelCorner(pointer.clampedToFrame());
        if (drag_ == Drag::Outline) {
            const std::vector<Point>& points = draft_.points;
            if (pointer.distanceTo(points.front()) <= pointer.tolerance)
                closeOutline();
            else if (pointer.distanceTo(points[points.size() - 2]) > pointer.tolerance)
                draft_.points.insert(std::prev(draft_.points.end()), position);
        } else if (!grabAny(pointer)) {
            selected_.reset();
            draft_ = {kind_, {position, position}, isExcluded_()};
            drag_ = kind_ == Kind::Polygon ? Drag::Outline : Drag::Corner;
            corner_ = 1;
        }
    }

    void move(const PointerEvent& pointer) override
    {
        const Point position = snapToPixelCorner(pointer.clampedToFrame());
        if (drag_ == Drag::Outline) {
            draft_.points.back() = position;
        } else if (drag_ == Drag::Corner) {
            draft_.points[corner_] = position;
        } else if (drag_ == Drag::Whole) {
            const Point from = std::exchange(lastPosition_, position);
            for (Point& point : draft_.points)
                point = {point.x + position.x - from.x, point.y + position.y - from.y};
        }
    }

    void release(const PointerEvent& /*pointer*/) override
    {
        if (drag_ == Drag::Corner || drag_ == Drag::Whole)
            commit();
    }

    bool handleKey(Qt::Key key) override
    {
        if (drag_ == Drag::Outline && key == Qt::Key_Return) {
            closeOutline();
        } else if (drag_ != Drag::None && key == Qt::Key_Escape) {
            drag_ = Drag::None;
        } else if (drag_ == Drag::None && key == Qt::Key_Delete && hasSelection()) {
            const std::size_t index = *std::exchange(selected_, std::nullopt);
            workspace().changeMeasurement(tr("removing a region"),
                                          [index](analysis::MeasurementSettings& measurementSettings) {
                                              measurementSettings.regions.erase(measurementSettings.regions.begin() +
                                                                                static_cast<std::ptrdiff_t>(index));
                                          });
        } else {
            return false;
        }
        return true;
    }

    render::Overlay overlay(const FrameResult& /*shown*/, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        const auto addHandles = [&](const Region& region) {
            for (const Point handle : handlesOf(region))
                addHandle(overlay, viewTransform.toDevice(handle.x, handle.y));
        };
        if (drag_ != Drag::None) {
            addOutline(overlay, render::outlineOf(draft_, viewTransform));
            addHandles(draft_);
            return overlay;
        }
        if (hasSelection())
            addOutline(overlay, render::outlineOf(regions()[*selected_], viewTransform));
        std::ranges::for_each(regions(), addHandles);
        return overlay;
    }

private:
    /// Outline means that a new polygon is being drawn, and its last point follows the cursor.
    enum class Drag { None, Corner, Whole, Outline };

    const std::vector<Region>& regions() const { return workspace().measurementSettings().regions; }
    bool hasSelection() const { return selected_ && *selected_ < regions().size(); }

    bool grabAny(const PointerEvent& pointer)
    {
        for (std::size_t index = regions().size(); index-- > 0;) {
            draft_ = regions()[index];
            selected_ = index;
            if (grabCorner(pointer) || grabEdge(pointer))
                return true;
        }
        return false;
    }

    bool grabCorner(const PointerEvent& pointer)
    {
        const std::vector<Point> handles = handlesOf(draft_);
        const auto near = std::ranges::find_if(
            handles, [&](Point handle) { return pointer.distanceTo(handle) <= pointer.tolerance; });
        if (near == handles.end())
            return false;
        corner_ = near - handles.begin();
        if (draft_.kind != Kind::Polygon) {
            draft_.points = {handles[(corner_ + 2) % handles.size()], *near};
            corner_ = 1;
        }
        drag_ = Drag::Corner;
        return true;
    }

    bool grabEdge(const PointerEvent& pointer)
    {
        const auto [x, y] = pointer.position;
        const float tolerance = pointer.tolerance;
        const std::array<Point, 4> around{
            {{x - tolerance, y}, {x + tolerance, y}, {x, y - tolerance}, {x, y + tolerance}}};
        const auto inside =
            std::ranges::count_if(around, [this](Point position) { return analysis::contains(draft_, position); });
        if (inside == 0 || inside == std::ssize(around))
            return false;
        lastPosition_ = snapToPixelCorner(pointer.clampedToFrame());
        drag_ = Drag::Whole;
        return true;
    }

    void closeOutline()
    {
        draft_.points.pop_back();
        commit();
    }

    void commit()
    {
        // Treat a smaller region as an accidental drag.
        constexpr int minSide = 4;
        drag_ = Drag::None;
        const Box bounds = analysis::boundsOf(draft_);
        if (std::min(bounds.width(), bounds.height()) < minSide ||
            (draft_.kind == Kind::Polygon && draft_.points.size() < 3))
            return;
        if (draft_.kind != Kind::Polygon)
            draft_.points = analysis::regionFromBox(bounds).points;
        const bool isNew = !hasSelection();
        selected_ = isNew ? regions().size() : selected_;
        workspace().changeMeasurement(isNew ? tr("drawing a region") : tr("changing a region"),
                                      [&](analysis::MeasurementSettings& measurementSettings) {
                                          (isNew ? measurementSettings.regions.emplace_back()
                                                 : measurementSettings.regions[*selected_]) = draft_;
                                      });
    }

    Kind kind_;
    std::function<bool()> isExcluded_;
    Drag drag_ = Drag::None;
    Region draft_;
    std::optional<std::size_t> selected_;
    std::size_t corner_ = 0;
    Point lastPosition_{};
};

} // namespace

std::unique_ptr<Tool> makeRegionTool(model::Workspace& workspace, Kind kind, std::function<bool()> isExcluded)
{
    return std::make_unique<RegionTool>(workspace, kind, std::move(isExcluded));
}

} // namespace ocellus::panels
