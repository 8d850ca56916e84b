#pragma once

#include <QAbstractButton>

namespace ocellus::panels {

class TimelineView;

/// What a folded timeline shows: the view's lanes as thin rows, without labels.
class TimelineStrip : public QAbstractButton {
public:
    explicit TimelineStrip(const TimelineView& view);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const TimelineView& view_;
};

} // namespace ocellus::panels
