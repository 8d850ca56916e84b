#pragma once

#include "engine/annotate/picking.h"

#include <QObject>

namespace ocellus {

/// The findings of the preview that are pointed at or selected, whether in the picture or in the table.
class FindingFocus : public QObject {
    Q_OBJECT

public:
    struct Selection {
        Layer layer = Layer::Circles;
        std::vector<int> indices;
        bool operator==(const Selection&) const = default;
    };

    const std::optional<FindingIndex>& hovered() const { return hovered_; }
    void hover(std::optional<FindingIndex> finding);

    const Selection& selection() const { return selection_; }
    void select(Selection selection);

    /// Adds it to the selection, or takes it out.
    void toggle(FindingIndex finding);
    void clear();

    /// Those of them that are hovered or selected.
    Findings litAmong(const Findings& findings) const;

Q_SIGNALS:
    void hoverChanged();
    void selectionChanged();

    /// The picture should show this place of the frame.
    void revealAsked(QPointF place);

private:
    std::optional<FindingIndex> hovered_;
    Selection selection_;
};

} // namespace ocellus
