#pragma once

#include <QKeyEvent>

namespace ocellus {

/// -1 for the one key, 1 for the other, and else 0.
inline int keyDirection(const QKeyEvent& event, Qt::Key less, Qt::Key more)
{
    return int{event.key() == more} - int{event.key() == less};
}

/// Where an arrow key points; zero for any other key.
inline QPoint arrowDirection(const QKeyEvent& event)
{
    return {keyDirection(event, Qt::Key_Left, Qt::Key_Right), keyDirection(event, Qt::Key_Up, Qt::Key_Down)};
}

} // namespace ocellus
