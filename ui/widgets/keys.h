#pragma once

#include <QKeyEvent>

namespace ocellus::widgets {

/// -1 if the key is `less`, 1 if it is `more`, otherwise 0.
inline int keyDirection(const QKeyEvent& event, Qt::Key less, Qt::Key more)
{
    return int{event.key() == more} - int{event.key() == less};
}

/// The unit vector of an arrow key, or (0, 0) for any other key.
inline QPoint arrowDirection(const QKeyEvent& event)
{
    return {keyDirection(event, Qt::Key_Left, Qt::Key_Right), keyDirection(event, Qt::Key_Up, Qt::Key_Down)};
}

} // namespace ocellus::widgets
