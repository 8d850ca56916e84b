#pragma once

#include "ui/shell/main_window.h"

#include <QAbstractButton>
#include <QCoreApplication>

namespace ocellus::test {

/// How long to wait for the UI. Long, since the first result waits for kernels to compile.
constexpr int timeoutMs = 60'000;

/// Drives the real main window with mouse, key and drop events. It finds controls by their visible or accessible names.
/// A missing control throws, which fails the test.
class SimulatedUser {
public:
    /// Shows the window at the size of a small laptop's screen.
    SimulatedUser();

    shell::MainWindow& window() { return window_; }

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

    /// Whether a visible label contains the text: now, or within timeoutMs.
    bool hasText(const QString& text);
    bool waitForText(const QString& text);

    /// Waits until the preview reflects the latest change.
    bool waitForResult();

    /// Drops a file on `target`, or else on the window's left side.
    void drop(const std::string& path, const QWidget* target = nullptr);
    void click(const QString& button);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

    /// Replaces what is in the field, and presses Return.
    static void enterText(QWidget& field, const QString& text);

    /// Calls `open`, which shows a modal dialog, and answers that with a button's text or a file's path.
    static void answerMessageBox(const QString& button, const std::function<void()>& open);
    static void answerFileDialog(const std::string& path, const std::function<void()>& open);
    void type(const QString& field, const QString& text);
    void choose(const QString& box, const QString& item);
    void pickFromMenu(const QString& button, const QString& item);
    void addStep(const QString& label);
    void hover(QWidget& widget, QPoint position);
    void scroll(QWidget& widget, QPoint position, int notches);

    /// The button stays down until releaseMouse().
    void drag(QWidget& widget, QPoint from, QPoint to);
    void clickAt(QWidget& widget, QPointF position, Qt::KeyboardModifiers modifiers = {});
    void dragSlider(const QString& name, double fraction);
    void releaseMouse();

    /// Fills in the export dialog, and waits until the window reports the export as done.
    void exportAs(
        const QString& what, const std::string& path, const std::function<void()>& chooseMore = [] {});

private:
    /// Applies the theme before window_ is constructed, as the program does, since layouts depend on its fonts.
    struct ThemeSetup {
        ThemeSetup();
    } themeSetup_;
    shell::MainWindow window_;
    QWidget* dragged_ = nullptr;
    QPoint dragEnd_;
};

} // namespace ocellus::test
