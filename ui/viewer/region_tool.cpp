#include "engine/measure/regions.h"
#include "ui/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

using Kind = Region::Kind;

/// Regions follow the edges of pixels.
Point onEdges(Point place)
{
    return {std::floor(place.x) + 0.5F, std::floor(place.y) + 0.5F};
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
    RegionTool(Workspace& workspace, Kind kind, std::function<bool()> leavesOut)
        : Tool(workspace), kind_(kind), leavesOut_(std::move(leavesOut))
    {
    }

    QString hint() const override
    {
        if (grip_ == Grip::Outline)
            return tr("Click the next corner. Double-click the last, or click the first again.");
        const QString start = kind_ == Kind::Polygon ? tr("Click the first corner.") : tr("Drag to draw.");
        return regions().empty() ? start
                                 : start + " " + tr("Drag a corner or an edge to change a region. Del removes it.");
    }

    void press(const PointerEvent& pointer) override
    {
        const Point place = onEdges(pointer.withinFrame());
        if (grip_ == Grip::Outline) {
            const std::vector<Point>& points = draft_.points;
            if (pointer.distanceTo(points.front()) <= pointer.reach)
                closeOutline();
            else if (pointer.distanceTo(points[points.size() - 2]) > pointer.reach)
                draft_.points.insert(std::prev(draft_.points.end()), place);
        } else if (!grabAny(pointer)) {
            chosen_.reset();
            draft_ = {kind_, {place, place}, leavesOut_()};
            grip_ = kind_ == Kind::Polygon ? Grip::Outline : Grip::Corner;
            corner_ = 1;
        }
    }

    void move(const PointerEvent& pointer) override
    {
        const Point place = onEdges(pointer.withinFrame());
        if (grip_ == Grip::Outline) {
            draft_.points.back() = place;
        } else if (grip_ == Grip::Corner) {
            draft_.points[corner_] = place;
        } else if (grip_ == Grip::Whole) {
            const Point from = std::exchange(held_, place);
            for (Point& point : draft_.points)
                point = {point.x + place.x - from.x, point.y + place.y - from.y};
        }
    }

    void release(const PointerEvent& /*pointer*/) override
    {
        if (grip_ == Grip::Corner || grip_ == Grip::Whole)
            commit();
    }

    bool take(Qt::Key key) override
    {
        if (grip_ == Grip::Outline && key == Qt::Key_Return) {
            closeOutline();
        } else if (grip_ != Grip::None && key == Qt::Key_Escape) {
            grip_ = Grip::None;
        } else if (grip_ == Grip::None && key == Qt::Key_Delete && isChosenThere()) {
            const std::size_t index = *std::exchange(chosen_, std::nullopt);
            workspace().changeMeasurement(tr("removing a region"), [index](MeasurementSettings& measurementSettings) {
                measurementSettings.regions.erase(measurementSettings.regions.begin() +
                                                  static_cast<std::ptrdiff_t>(index));
            });
        } else {
            return false;
        }
        return true;
    }

    Overlay overlay(const FrameResult& /*shown*/, const ViewTransform& viewTransform) const override
    {
        Overlay overlay;
        const auto addHandles = [&](const Region& region) {
            for (const Point handle : handlesOf(region))
                addHandle(overlay, viewTransform.toDevice(handle.x, handle.y));
        };
        if (grip_ != Grip::None) {
            addOutline(overlay, outlineOf(draft_, viewTransform));
            addHandles(draft_);
            return overlay;
        }
        if (isChosenThere())
            addOutline(overlay, outlineOf(regions()[*chosen_], viewTransform));
        std::ranges::for_each(regions(), addHandles);
        return overlay;
    }

private:
    /// An outline is a new polygon, whose last point follows the cursor.
    enum class Grip { None, Corner, Whole, Outline };

    const std::vector<Region>& regions() const { return workspace().measurementSettings().regions; }
    bool isChosenThere() const { return chosen_ && *chosen_ < regions().size(); }

    bool grabAny(const PointerEvent& pointer)
    {
        for (std::size_t index = regions().size(); index-- > 0;) {
            draft_ = regions()[index];
            chosen_ = index;
            if (grabCorner(pointer) || grabEdge(pointer))
                return true;
        }
        return false;
    }

    bool grabCorner(const PointerEvent& pointer)
    {
        const std::vector<Point> handles = handlesOf(draft_);
        const auto near =
            std::ranges::find_if(handles, [&](Point handle) { return pointer.distanceTo(handle) <= pointer.reach; });
        if (near == handles.end())
            return false;
        corner_ = near - handles.begin();
        if (draft_.kind != Kind::Polygon) {
            draft_.points = {handles[(corner_ + 2) % handles.size()], *near};
            corner_ = 1;
        }
        grip_ = Grip::Corner;
        return true;
    }

    bool grabEdge(const PointerEvent& pointer)
    {
        const auto [x, y] = pointer.place;
        const float reach = pointer.reach;
        const std::array<Point, 4> round{{{x - reach, y}, {x + reach, y}, {x, y - reach}, {x, y + reach}}};
        const auto inside = std::ranges::count_if(round, [this](Point place) { return contains(draft_, place); });
        if (inside == 0 || inside == std::ssize(round))
            return false;
        held_ = onEdges(pointer.withinFrame());
        grip_ = Grip::Whole;
        return true;
    }

    void closeOutline()
    {
        draft_.points.pop_back();
        commit();
    }

    void commit()
    {
        // Anything smaller was a slip of the hand.
        constexpr int minSide = 4;
        grip_ = Grip::None;
        const Box bounds = boundsOf(draft_);
        if (std::min(bounds.width(), bounds.height()) < minSide ||
            (draft_.kind == Kind::Polygon && draft_.points.size() < 3))
            return;
        if (draft_.kind != Kind::Polygon)
            draft_.points = regionFromBox(bounds).points;
        const bool isNew = !isChosenThere();
        chosen_ = isNew ? regions().size() : chosen_;
        workspace().changeMeasurement(
            isNew ? tr("drawing a region") : tr("changing a region"), [&](MeasurementSettings& measurementSettings) {
                (isNew ? measurementSettings.regions.emplace_back() : measurementSettings.regions[*chosen_]) = draft_;
            });
    }

    Kind kind_;
    std::function<bool()> leavesOut_;
    Grip grip_ = Grip::None;
    Region draft_;
    std::optional<std::size_t> chosen_;
    std::size_t corner_ = 0;
    Point held_{};
};

} // namespace

std::unique_ptr<Tool> makeRegionTool(Workspace& workspace, Kind kind, std::function<bool()> leavesOut)
{
    return std::make_unique<RegionTool>(workspace, kind, std::move(leavesOut));
}

} // namespace ocellus
