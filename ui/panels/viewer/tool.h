#pragma once

#include "ui/model/workspace.h"
#include "ui/render/overlay.h"

#include <cmath>

namespace ocellus::panels {

/// Base class of the image view's mouse tools, which take over the left button from panning. All positions are in input
/// frame coordinates.
class Tool {
public:
    /// A mouse event, mapped to the frame.
    struct PointerEvent {
        const FrameResult& shown; ///< The result in the view
        Point position;
        float tolerance = 0; ///< Hit-test distance at the current zoom
        Qt::KeyboardModifiers modifiers;

        float distanceTo(Point other) const { return std::hypot(other.x - position.x, other.y - position.y); }

        /// The position, clamped to the frame.
        Point clampedToFrame() const;

        /// The object around `inside` in the displayed image, as that step would outline it.
        std::optional<ops::ClickedObject> objectAt(Point inside, Step step, std::optional<float> radius = {}) const;
    };

    explicit Tool(model::Workspace& workspace) : workspace_(workspace) {}
    virtual ~Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;

    /// One line that tells the user what to do next.
    virtual QString hint() const = 0;

    virtual void press(const PointerEvent& pointer) = 0;

    /// Called whether or not the button is down.
    virtual void move(const PointerEvent& /*pointer*/) {}
    virtual void release(const PointerEvent& /*pointer*/) {}

    /// Returns whether the key was handled. A double click arrives as Return.
    virtual bool handleKey(Qt::Key /*key*/) { return false; }

    /// Whether the detection under the cursor is highlighted while this tool is active.
    virtual bool highlightsDetections() const { return false; }

    virtual render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const = 0;

protected:
    model::Workspace& workspace() const { return workspace_; }

    /// Draws white on black, to be visible on any image.
    static void addOutline(render::Overlay& overlay, const QPainterPath& path);
    static void addHandle(render::Overlay& overlay, QPointF position);
    static QString describeLength(double length, const UnitScale& scale);

private:
    model::Workspace& workspace_;
};

} // namespace ocellus::panels
