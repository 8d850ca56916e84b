#pragma once

#include "engine/annotate/picking.h"

#include <QObject>

namespace ocellus {

/// The findings of the preview that are pointed at or selected, whether in the picture or in the table.
class SelectionModel : public QObject {
    Q_OBJECT

public:
    struct Selection {
        Layer layer = Layer::Circles;
        std::vector<int> indices;
        bool operator==(const Selection&) const = default;
    };

    const std::optional<DetectionIndex>& hovered() const { return hovered_; }
    void hover(std::optional<DetectionIndex> detection);

    const Selection& selection() const { return selection_; }
    void select(Selection selection);

    /// Adds it to the selection, or takes it out.
    void toggle(DetectionIndex detection);
    void clear();

    /// Those of them that are hovered or selected.
    Detections highlighted(const Detections& detections) const;

Q_SIGNALS:
    void hoverChanged();
    void selectionChanged();

    /// The picture should show this place of the frame.
    void revealRequested(QPointF place);

private:
    std::optional<DetectionIndex> hovered_;
    Selection selection_;
};

} // namespace ocellus
