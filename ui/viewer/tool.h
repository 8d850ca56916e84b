#pragma once

#include "engine/annotate/overlay.h"
#include "ui/workspace/workspace.h"

#include <cmath>

namespace ocellus {

/// What the left button does in the picture, in place of panning. All places are in the frame's coordinates.
class Tool {
public:
    struct PointerEvent {
        const FrameResult& shown;
        Point place;
        float reach = 0; ///< How near counts as on something, at this zoom
        Qt::KeyboardModifiers modifiers;

        float distanceTo(Point other) const { return std::hypot(other.x - place.x, other.y - place.y); }

        /// The nearest place on the frame.
        Point withinFrame() const;

        /// Looked for in the picture as it is shown.
        std::optional<Circle> fitCircleAround(Point inside, std::optional<float> radius = {}) const;
    };

    explicit Tool(Workspace& workspace) : workspace_(workspace) {}
    virtual ~Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;

    /// What to do next, in a line.
    virtual QString hint() const = 0;

    virtual void press(const PointerEvent& pointer) = 0;

    /// With the button down or not.
    virtual void move(const PointerEvent& /*pointer*/) {}
    virtual void release(const PointerEvent& /*pointer*/) {}

    /// Whether it had a use for the key. A double click comes as Return.
    virtual bool take(Qt::Key /*key*/) { return false; }

    /// Whether findings light up under it.
    virtual bool highlightsDetections() const { return false; }

    virtual Overlay overlay(const FrameResult& shown, const ViewTransform& viewTransform) const = 0;

protected:
    Workspace& workspace() const { return workspace_; }

    /// White on black, to stand out from any picture.
    static void addOutline(Overlay& overlay, const QPainterPath& path);
    static void addRing(Overlay& overlay, const Circle& circle, const ViewTransform& viewTransform);
    static void addHandle(Overlay& overlay, QPointF place);
    static QString describeLength(double length, const UnitScale& scale);

private:
    Workspace& workspace_;
};

} // namespace ocellus
