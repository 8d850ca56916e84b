#pragma once

#include "ui/shell/main_window.h"

#include <QAbstractButton>
#include <QCoreApplication>

namespace ocellus::test {

/// In milliseconds. Long, since a first result waits for kernels to compile.
constexpr int timeoutMs = 60'000;

/// Works the real window with mouse, key and drop events, and finds controls by the names that a person or a screen
/// reader would. A control that is not there is an exception, which fails the test.
class SimulatedUser {
public:
    /// The window is that of a small laptop.
    SimulatedUser();

    MainWindow& window() { return window_; }

    template <typename Control>
    Control& find(const QString& name)
    {
        QCoreApplication::processEvents();
        for (Control* control : window_.findChildren<Control*>()) {
            const auto* button = qobject_cast<QAbstractButton*>(control);
            if (control->isVisible() &&
                (control->accessibleName() == name || (button && button->text().remove('&') == name)))
                return *control;
        }
        throw Error(ErrorKind::Usage, "nothing called \"{}\" is on the screen", name.toStdString());
    }

    /// Whether a label has this in its text: now, or after waiting.
    bool hasText(const QString& text);
    bool waitForText(const QString& text);

    /// Until the picture answers to the latest change.
    bool waitForResult();

    /// On that control, or else on the window's left side.
    void drop(const std::string& path, const QWidget* target = nullptr);
    void click(const QString& button);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

    /// Replaces what is in the field, and presses Return.
    static void enterText(QWidget& field, const QString& text);

    /// `open` brings up a dialog that waits for its answer: a button's text, or a file's path.
    static void answerMessageBox(const QString& button, const std::function<void()>& open);
    static void answerFileDialog(const std::string& path, const std::function<void()>& open);
    void type(const QString& field, const QString& text);
    void choose(const QString& box, const QString& item);
    void pickFromMenu(const QString& button, const QString& item);
    void addStep(const QString& label);
    void hover(QWidget& widget, QPoint place);
    void scroll(QWidget& widget, QPoint place, int notches);

    /// The button stays down until releaseMouse().
    void drag(QWidget& widget, QPoint from, QPoint to);
    void clickAt(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers = {});
    void dragSlider(const QString& name, double share);
    void releaseMouse();

    /// Goes through the dialog, and waits until the window says that it is done.
    void exportAs(
        const QString& what, const std::string& path, const std::function<void()>& chooseMore = [] {});

private:
    /// As in the program, the fonts are set before the window measures anything by them.
    struct Themed {
        Themed();
    } themed_;
    MainWindow window_;
    QWidget* dragged_ = nullptr;
    QPoint dragEnd_;
};

} // namespace ocellus::test
