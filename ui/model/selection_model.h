#pragma once

#include "ui/render/picking.h"

#include <QObject>

namespace ocellus::model {

/// The hovered and selected detections of the preview, shared by the image view and the results table.
class SelectionModel : public QObject {
    Q_OBJECT

public:
    struct Selection {
        const Schema* schema = nullptr;
        std::vector<int> indices;
        bool operator==(const Selection&) const = default;
    };

    const std::optional<render::DetectionIndex>& hovered() const { return hovered_; }
    void hover(std::optional<render::DetectionIndex> detection);

    const Selection& selection() const { return selection_; }
    void select(Selection selection);

    /// Adds the detection to the selection, or removes it.
    void toggle(render::DetectionIndex detection);
    void clear();

    /// The subset of `detections` that is hovered or selected.
    Detections highlighted(const Detections& detections) const;

Q_SIGNALS:
    void hoverChanged();
    void selectionChanged();

    /// Asks the image view to show `position`, in frame coordinates.
    void revealRequested(QPointF position);

private:
    std::optional<render::DetectionIndex> hovered_;
    Selection selection_;
};

} // namespace ocellus::model
