#pragma once

#include <QCoreApplication>
#include <QString>

#include <string_view>

namespace ocellus::model {

/// Converts the engine's UTF-8 text.
inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Translates a label or help text that the engine declares.
inline QString translated(std::string_view text)
{
    return text.empty() ? QString() : QCoreApplication::translate("engine", std::string(text).c_str());
}

/// Queues `action` on the UI thread; it is dropped if `receiver` is destroyed first. Callable from any thread, as long
/// as `receiver` exists during the call.
template <typename Action>
void postTo(QObject* receiver, Action action)
{
    QMetaObject::invokeMethod(receiver, std::move(action), Qt::QueuedConnection);
}

} // namespace ocellus::model
