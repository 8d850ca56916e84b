#pragma once

#include <QToolBar>

namespace ocellus::widgets {

/// A tool bar that shows its buttons' labels only while there is room for its last widget too.
class ToolBar : public QToolBar {
public:
    using QToolBar::QToolBar;

protected:
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace ocellus::widgets
