#include "tests/ui/simulated_user.h"

#include "ui/widgets/theme.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QSlider>
#include <QTest>

namespace ocellus::test {
namespace {

void require(bool happened, const QString& what)
{
    if (!happened)
        throw Error(ErrorKind::Usage, "this never came: {}", what.toStdString());
}

/// A menu or a dialog runs its own event loop, so a timer that was started beforehand has to answer it.
void answerModal(const std::function<void()>& open, const std::function<bool()>& tryToAnswer, const QString& what)
{
    bool answered = false;
    QTimer watcher;
    QObject::connect(&watcher, &QTimer::timeout, [&] {
        answered = tryToAnswer() || answered;
        watcher.blockSignals(answered);
    });
    watcher.start(10);
    open();
    require(QTest::qWaitFor([&] { return answered; }), what);
}

} // namespace

SimulatedUser::ThemeSetup::ThemeSetup()
{
    widgets::applyTheme(widgets::Theme::Dark);
}

SimulatedUser::SimulatedUser()
{
    window_.resize(1280, 720);
    window_.show();
    require(QTest::qWaitForWindowActive(&window_), "an active window");
}

bool SimulatedUser::hasText(const QString& text)
{
    return std::ranges::any_of(window_.findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->isVisible() && label->text().contains(text); });
}

bool SimulatedUser::waitForText(const QString& text)
{
    return QTest::qWaitFor([&] { return hasText(text); }, timeoutMs);
}

bool SimulatedUser::waitForResult()
{
    return QTest::qWaitFor(
        [&] { return window_.controllers().previews.preview() && window_.controllers().previews.isUpToDate(); },
        timeoutMs);
}

void SimulatedUser::drop(const std::string& path, const QWidget* target)
{
    // Sent to the top-level window, so that Qt has to find the drop target. The default spot is over the pipeline.
    const QPoint position = target ? target->mapTo(&window_, target->rect().center()) : QPoint(60, 160);
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter(position, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(position, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window_.windowHandle(), &enter);
    QApplication::sendEvent(window_.windowHandle(), &release);
}

void SimulatedUser::click(const QString& button)
{
    // A check box may be wider than its label, and ignores clicks beyond it.
    auto& found = find<QAbstractButton>(button);
    QTest::mouseClick(&found, Qt::LeftButton, {}, {std::min(found.width() / 2, 10), found.height() / 2});
}

void SimulatedUser::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    window_.activateWindow();
    require(QTest::qWaitFor([&] { return QApplication::activeWindow() == &window_; }), "an active window");
    QTest::keyClick(&window_, key, modifiers);
}

void SimulatedUser::enterText(QWidget& field, const QString& text)
{
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    // Send text rather than key codes, which QTest can only make for ASCII.
    QKeyEvent typing(QEvent::KeyPress, Qt::Key_unknown, {}, text);
    QApplication::sendEvent(&field, &typing);
    QTest::keyClick(&field, Qt::Key_Return);
}

void SimulatedUser::type(const QString& field, const QString& text)
{
    enterText(find<QAbstractSpinBox>(field), text);
}

void SimulatedUser::choose(const QString& box, const QString& item)
{
    auto& list = find<QComboBox>(box);
    const int wanted = list.findText(item, Qt::MatchStartsWith);
    require(wanted >= 0, item);
    while (list.currentIndex() != wanted)
        QTest::keyClick(&list, list.currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
}

void SimulatedUser::pickFromMenu(const QString& button, const QString& item)
{
    const auto pick = [&] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (!menu)
            return false;
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find(actions, item, &QAction::text);
        if (action != actions.end())
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        menu->close();
        return action != actions.end();
    };
    answerModal([&] { click(button); }, pick, item);
}

void SimulatedUser::answerMessageBox(const QString& button, const std::function<void()>& open)
{
    const auto press = [&] {
        if (!qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            return false;
        for (QAbstractButton* each : QApplication::activeModalWidget()->findChildren<QAbstractButton*>()) {
            if (each->text().remove('&') == button)
                QTest::mouseClick(each, Qt::LeftButton);
        }
        return true;
    };
    answerModal(open, press, button);
}

void SimulatedUser::answerFileDialog(const std::string& path, const std::function<void()>& open)
{
    const auto name = [&] {
        const auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (!dialog)
            return false;
        auto* field = dialog->findChild<QLineEdit*>();
        enterText(*field, QString::fromStdString(path));
        return true;
    };
    answerModal(open, name, "a file dialog");
}

void SimulatedUser::addStep(const QString& label)
{
    click("Add a step");
    enterText(find<QLineEdit>("Search the steps"), label);
}

void SimulatedUser::clickAt(QWidget& widget, QPointF position, Qt::KeyboardModifiers modifiers)
{
    hover(widget, position.toPoint());
    QTest::mouseClick(&widget, Qt::LeftButton, modifiers, position.toPoint());
}

void SimulatedUser::hover(QWidget& widget, QPoint position)
{
    QTest::mouseMove(window_.windowHandle(), widget.mapTo(&window_, position));
}

void SimulatedUser::scroll(QWidget& widget, QPoint position, int notches)
{
    hover(widget, position);
    QWheelEvent turn(position, widget.mapToGlobal(position), {}, {0, notches * QWheelEvent::DefaultDeltasPerStep}, {},
                     {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &turn);
}

void SimulatedUser::drag(QWidget& widget, QPoint from, QPoint to)
{
    dragged_ = &widget;
    dragEnd_ = to;
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    constexpr int moves = 4;
    for (int move = 1; move <= moves; ++move)
        QTest::mouseMove(&widget, from + (to - from) * move / moves);
}

void SimulatedUser::dragSlider(const QString& name, double fraction)
{
    auto& slider = find<QSlider>(name);
    constexpr int handleWidth = 14;
    const auto handleAt = [&](double along) {
        return QPoint(handleWidth / 2 + qRound(along * (slider.width() - handleWidth)), slider.height() / 2);
    };
    drag(slider, handleAt(1.0 * slider.value() / slider.maximum()), handleAt(fraction));
}

void SimulatedUser::releaseMouse()
{
    QTest::mouseRelease(dragged_, Qt::LeftButton, {}, dragEnd_);
}

void SimulatedUser::exportAs(const QString& what, const std::string& path, const std::function<void()>& chooseMore)
{
    press(Qt::Key_E, Qt::ControlModifier);
    choose("What", what);
    chooseMore();
    enterText(find<QLineEdit>("File"), QString::fromStdString(path));
    require(waitForText("Exported " + QString::fromStdString(path)), "the end of the export");
}

} // namespace ocellus::test
