#pragma once

#include "engine/annotate/marks.h"
#include "ui/workspace/workspace.h"

#include <cmath>

namespace ocellus {

/// What the left button does in the picture, in place of panning. All places are in the frame's coordinates.
class Tool {
public:
    struct Pointer {
        const FrameResult& shown;
        Point place;
        float reach = 0; ///< How near counts as on something, at this zoom
        Qt::KeyboardModifiers modifiers;

        float distanceTo(Point other) const { return std::hypot(other.x - place.x, other.y - place.y); }

        /// The nearest place on the frame.
        Point withinFrame() const;

        /// Looked for in the picture as it is shown.
        std::optional<Circle> rimRound(Point inside, std::optional<float> radius = {}) const;
    };

    explicit Tool(Workspace& workspace) : workspace_(workspace) {}
    virtual ~Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;

    /// What to do next, in a line.
    virtual QString hint() const = 0;

    virtual void press(const Pointer& pointer) = 0;

    /// With the button down or not.
    virtual void move(const Pointer& /*pointer*/) {}
    virtual void release(const Pointer& /*pointer*/) {}

    /// Whether it had a use for the key. A double click comes as Return.
    virtual bool take(Qt::Key /*key*/) { return false; }

    /// Whether findings light up under it.
    virtual bool pointsAtFindings() const { return false; }

    virtual Drawing drawing(const FrameResult& shown, const Placement& placement) const = 0;

protected:
    Workspace& workspace() const { return workspace_; }

    /// White on black, to stand out from any picture.
    static void addOutline(Drawing& drawing, const QPainterPath& path);
    static void addRing(Drawing& drawing, const Circle& circle, const Placement& placement);
    static void addHandle(Drawing& drawing, QPointF place);
    static QString describeLength(double length, const Scale& scale);

private:
    Workspace& workspace_;
};

} // namespace ocellus
