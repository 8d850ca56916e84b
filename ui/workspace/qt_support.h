#pragma once

#include <QCoreApplication>
#include <QString>

#include <string_view>

namespace ocellus {

/// From the engine's text, which is UTF-8.
inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A label or a line of help that the engine declares, in the person's language.
inline QString translated(std::string_view text)
{
    return text.empty() ? QString() : QCoreApplication::translate("engine", std::string(text).c_str());
}

/// Runs `action` on the UI thread, unless `receiver` has been destroyed by then. For any thread, while it still exists.
template <typename Action>
void postTo(QObject* receiver, Action action)
{
    QMetaObject::invokeMethod(receiver, std::move(action), Qt::QueuedConnection);
}

} // namespace ocellus
