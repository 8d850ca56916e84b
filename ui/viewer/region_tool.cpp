#include "engine/measure/regions.h"
#include "ui/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

using Form = Region::Form;

/// Regions follow the edges of pixels.
Point onEdges(Point place)
{
    return {std::floor(place.x) + 0.5F, std::floor(place.y) + 0.5F};
}

std::vector<Point> handlesOf(const Region& region)
{
    if (region.form == Form::Polygon)
        return region.points;
    const Point a = region.points[0];
    const Point b = region.points[1];
    return {a, {b.x, a.y}, b, {a.x, b.y}};
}

class RegionTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    RegionTool(Workspace& workspace, Form form, std::function<bool()> leavesOut)
        : Tool(workspace), form_(form), leavesOut_(std::move(leavesOut))
    {
    }

    QString hint() const override
    {
        if (grip_ == Grip::Outline)
            return tr("Click the next corner. Double-click the last, or click the first again.");
        const QString start = form_ == Form::Polygon ? tr("Click the first corner.") : tr("Drag to draw.");
        return regions().empty() ? start
                                 : start + " " + tr("Drag a corner or an edge to change a region. Del removes it.");
    }

    void press(const Pointer& pointer) override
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
            draft_ = {form_, {place, place}, leavesOut_()};
            grip_ = form_ == Form::Polygon ? Grip::Outline : Grip::Corner;
            corner_ = 1;
        }
    }

    void move(const Pointer& pointer) override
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

    void release(const Pointer& /*pointer*/) override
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
            workspace().changeProtocol(tr("removing a region"), [index](Protocol& protocol) {
                protocol.regions.erase(protocol.regions.begin() + static_cast<std::ptrdiff_t>(index));
            });
        } else {
            return false;
        }
        return true;
    }

    Drawing drawing(const FrameResult& /*shown*/, const Placement& placement) const override
    {
        Drawing drawing;
        const auto addHandles = [&](const Region& region) {
            for (const Point handle : handlesOf(region))
                addHandle(drawing, placement.place(handle.x, handle.y));
        };
        if (grip_ != Grip::None) {
            addOutline(drawing, outlineOf(draft_, placement));
            addHandles(draft_);
            return drawing;
        }
        if (isChosenThere())
            addOutline(drawing, outlineOf(regions()[*chosen_], placement));
        std::ranges::for_each(regions(), addHandles);
        return drawing;
    }

private:
    /// An outline is a new polygon, whose last point follows the cursor.
    enum class Grip { None, Corner, Whole, Outline };

    const std::vector<Region>& regions() const { return workspace().protocol().regions; }
    bool isChosenThere() const { return chosen_ && *chosen_ < regions().size(); }

    bool grabAny(const Pointer& pointer)
    {
        for (std::size_t index = regions().size(); index-- > 0;) {
            draft_ = regions()[index];
            chosen_ = index;
            if (grabCorner(pointer) || grabEdge(pointer))
                return true;
        }
        return false;
    }

    bool grabCorner(const Pointer& pointer)
    {
        const std::vector<Point> handles = handlesOf(draft_);
        const auto near =
            std::ranges::find_if(handles, [&](Point handle) { return pointer.distanceTo(handle) <= pointer.reach; });
        if (near == handles.end())
            return false;
        corner_ = near - handles.begin();
        if (draft_.form != Form::Polygon) {
            draft_.points = {handles[(corner_ + 2) % handles.size()], *near};
            corner_ = 1;
        }
        grip_ = Grip::Corner;
        return true;
    }

    bool grabEdge(const Pointer& pointer)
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
        constexpr int leastSide = 4;
        grip_ = Grip::None;
        const Box bounds = boundsOf(draft_);
        if (std::min(bounds.width(), bounds.height()) < leastSide ||
            (draft_.form == Form::Polygon && draft_.points.size() < 3))
            return;
        if (draft_.form != Form::Polygon)
            draft_.points = regionOver(bounds).points;
        const bool isNew = !isChosenThere();
        chosen_ = isNew ? regions().size() : chosen_;
        workspace().changeProtocol(isNew ? tr("drawing a region") : tr("changing a region"), [&](Protocol& protocol) {
            (isNew ? protocol.regions.emplace_back() : protocol.regions[*chosen_]) = draft_;
        });
    }

    Form form_;
    std::function<bool()> leavesOut_;
    Grip grip_ = Grip::None;
    Region draft_;
    std::optional<std::size_t> chosen_;
    std::size_t corner_ = 0;
    Point held_{};
};

} // namespace

std::unique_ptr<Tool> makeRegionTool(Workspace& workspace, Form form, std::function<bool()> leavesOut)
{
    return std::make_unique<RegionTool>(workspace, form, std::move(leavesOut));
}

} // namespace ocellus
