// Monkey test: sends random input to the real window to find crashes and hangs: random-user [ACTIONS [SEED]]
//
// The seed fixes the choices but not the timing of results, so each action is logged as it happens.

#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"
#include "tests/support/test_application.h"
#include "tests/ui/simulated_user.h"
#include "ui/panels/viewer/image_view.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QRandomGenerator>
#include <QTest>
#include <unistd.h>

namespace ocellus::test {
namespace {

/// Texts to type into fields. None is a path that leaves the working folder.
constexpr std::array sampleTexts{"",      "0",           "1",      "-3",       "7",      "2,5",  "40",
                                 "1e9",   "nan",         "5um",    "v*2",      "1 0 -1", "<b>",  "größe",
                                 "64M",   "circles",     "track",  "gauss",    "3D",     "crop", "lines",
                                 "a.csv", "{index}.png", "median", "segments", "resize"};

constexpr std::array keys{Qt::Key_Space, Qt::Key_Period, Qt::Key_Comma,  Qt::Key_Left,   Qt::Key_Right,
                          Qt::Key_Up,    Qt::Key_Down,   Qt::Key_Delete, Qt::Key_Escape, Qt::Key_Return,
                          Qt::Key_Tab,   Qt::Key_Home,   Qt::Key_End};

class RandomUser {
public:
    RandomUser(int actions, unsigned seed) : actionsLeft_(actions), random_(seed) {}

    /// Runs the actions. Returns false if the window no longer gives a correct result afterwards.
    bool survives()
    {
        writeFiles();
        QDir::setCurrent(tempDir_.folder());
        QApplication::setQuitOnLastWindowClosed(false);
        scheduleNext();
        while (!isDone_)
            QTest::qWait(10);

        model::Workspace& workspace = user_.window().workspace();
        user_.window().show();
        user_.window().documents().store().newWorkspace();
        user_.window().controllers().devices.limitMemory({});
        workspace.open({QString::fromStdString(writeDroplets("last.png"))});
        workspace.setPipeline({parseStep(ops::catalogue(), std::vector<std::string>{"circles"})});
        return user_.waitForResult() &&
               shapesIn<Circle>(user_.window().controllers().previews.preview()->result.detections).size() ==
                   dropletCount;
    }

private:
    static constexpr std::size_t dropletCount = 5;

    std::string writeDroplets(const QString& name) const
    {
        return tempDir_.write(
            name,
            samples::drawDroplets({240, 160, 3}, samples::scatterCircles({240, 160}, dropletCount, 10, 24, 1), 1));
    }

    void writeFiles() const
    {
        std::vector<Image> clip(24);
        std::vector<Image> stack(9);
        for (int n = 0; n < std::ssize(clip); ++n)
            clip[n] = samples::drawDroplets({160, 96, 3}, std::vector<Circle>{{30 + 4 * static_cast<float>(n), 48, 14}},
                                            n + 1);
        for (int n = 0; n < std::ssize(stack); ++n)
            stack[n] = samples::drawEmbryoSlice({96, 80}, n - 4, n + 1);
        writeDroplets("droplets.png");
        tempDir_.write("clip.mp4", clip);
        tempDir_.write("stack.tif", stack);
        tempDir_.write("cells.tif", samples::drawCells({160, 120}, samples::scatterCells({160, 120}, 12, 1), 1));
        const Image scene = samples::drawDeadLeaves({420, 160}, 1);
        std::vector<Image> tiles;
        for (const int left : {0, 110, 220})
            tiles.push_back(scene.cropped({left, 0, left + 200, 160}));
        tempDir_.write("tiles.tif", tiles);
        tempDir_.write("speck.png", samples::drawDeadLeaves({3, 2}, 1));
        tempDir_.write("damaged.png", tempDir_.read("droplets.png").first(200));
    }

    template <typename List>
    auto pick(const List& list)
    {
        return list[random_.bounded(static_cast<int>(std::size(list)))];
    }

    bool oneIn(int times) { return random_.bounded(times) == 0; }
    QPoint randomPointIn(const QWidget& widget)
    {
        return {random_.bounded(widget.width() + 1), random_.bounded(widget.height() + 1)};
    }

    /// Starts the next timer before acting, because an action that opens a menu or a dialog blocks until it closes.
    void scheduleNext()
    {
        constexpr unsigned hangSeconds = 120;
        QTimer::singleShot(oneIn(12) ? 150 : 5, [this] {
            ::alarm(hangSeconds);
            isDone_ = actionsLeft_ <= 0 && &activeWindow() == &user_.window();
            if (isDone_)
                return;
            scheduleNext();
            if (actionsLeft_-- > 0)
                act();
            else
                activeWindow().close();
        });
    }

    QWidget& activeWindow()
    {
        for (QWidget* widget : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
            if (widget)
                return *widget;
        }
        return user_.window();
    }

    void logAction(const QString& what, const QString& name = {}) const
    {
        qInfo("%d %s %s", actionsLeft_, qPrintable(what), qPrintable(name));
    }

    template <typename Control>
    Control* any()
    {
        QList<Control*> all = activeWindow().findChildren<Control*>();
        all.removeIf([](const Control* each) { return !each->isVisible() || !each->isEnabled(); });
        Control* chosen = all.isEmpty() ? nullptr : pick(all);
        if (chosen)
            logAction(chosen->metaObject()->className(), chosen->accessibleName());
        return chosen;
    }

    void act()
    {
        user_.window().show();
        if (auto* dialog = qobject_cast<QFileDialog*>(&activeWindow()))
            answer(*dialog);
        else if (auto* menu = qobject_cast<QMenu*>(&activeWindow()))
            chooseIn(*menu);
        else
            actInWindow();
    }

    void actInWindow()
    {
        const bool isInDialog = &activeWindow() != &user_.window();
        if (isInDialog && oneIn(4)) {
            logAction(activeWindow().windowTitle(), "is left");
            QTest::keyClick(&activeWindow(), oneIn(2) ? Qt::Key_Escape : Qt::Key_Return);
            return;
        }
        using Action = void (RandomUser::*)();
        constexpr std::array<Action, 14> actions{&RandomUser::click,        &RandomUser::click,   &RandomUser::type,
                                                 &RandomUser::choose,       &RandomUser::slide,   &RandomUser::pressKey,
                                                 &RandomUser::dragAnywhere, &RandomUser::command, &RandomUser::command,
                                                 &RandomUser::useTool,      &RandomUser::undo,    &RandomUser::drop,
                                                 &RandomUser::addStep,      &RandomUser::addStep};
        constexpr std::size_t countForDialogs = 7;
        (this->*pick(std::span(actions).first(isInDialog ? countForDialogs : actions.size())))();
    }

    void answer(QFileDialog& dialog)
    {
        logAction("answers", dialog.windowTitle());
        const bool saves = dialog.acceptMode() == QFileDialog::AcceptSave;
        auto* field = dialog.findChild<QLineEdit*>();
        if (oneIn(3))
            dialog.reject();
        else
            SimulatedUser::enterText(*field,
                                     tempDir_.folder() + "/" +
                                         (saves ? QString("saved-%1").arg(actionsLeft_) : pick(tempDir_.names())));
    }

    void chooseIn(QMenu& menu)
    {
        QAction* action = menu.isEmpty() ? nullptr : pick(menu.actions());
        logAction("menu", action ? action->text() : "");
        // Skip the benchmark, which would only take CPU time from the other actions.
        if (action && action->isEnabled() && !action->isSeparator() && !action->text().contains("Benchmark"))
            QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
        else
            QTest::keyClick(&menu, Qt::Key_Escape);
    }

    void command()
    {
        QMenuBar* bar = user_.window().menuBar();
        logAction("menu bar");
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->actionGeometry(pick(bar->actions())).center());
    }

    void click()
    {
        if (auto* button = any<QAbstractButton>()) {
            logAction("clicks", button->text());
            QTest::mouseClick(button, Qt::LeftButton);
        }
    }

    void type()
    {
        if (auto* field = any<QLineEdit>())
            SimulatedUser::enterText(*field, pick(sampleTexts));
    }

    void choose()
    {
        if (auto* box = any<QComboBox>())
            QTest::keyClick(box, pick(std::array{Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End}));
    }

    void pressKey()
    {
        if (auto* widget = any<QWidget>())
            QTest::keyClick(widget, pick(keys));
    }

    void dragOn(const QPointer<QWidget>& widget)
    {
        if (!widget)
            return;
        QPoint position = randomPointIn(*widget);
        QTest::mousePress(widget, Qt::LeftButton, {}, position);
        for (int moves = random_.bounded(4); widget && moves > 0; --moves)
            QTest::mouseMove(widget, position = randomPointIn(*widget));
        if (widget)
            QTest::mouseRelease(widget, Qt::LeftButton, {}, position);
    }

    void slide() { dragOn(any<QSlider>()); }
    void dragAnywhere() { dragOn(any<QWidget>()); }

    void useTool()
    {
        const Qt::Key tool = pick(std::array{Qt::Key_V, Qt::Key_U, Qt::Key_I, Qt::Key_R, Qt::Key_E, Qt::Key_Y,
                                             Qt::Key_X, Qt::Key_T, Qt::Key_D, Qt::Key_D, Qt::Key_J});
        logAction("tool", QKeySequence(tool).toString());
        QTest::keyClick(&user_.window(), tool);
        dragOn(any<panels::ImageView>());
    }

    /// A long pipeline nearly always has a step that cannot run, so it is often emptied first.
    void addStep()
    {
        if (std::ssize(user_.window().workspace().pipeline()) > random_.bounded(5))
            user_.window().workspace().setPipeline({});
        const QString label = QString::fromStdString(std::string(pick(ops::catalogue())->label));
        logAction("adds", label);
        QTest::keyClick(&user_.window(), Qt::Key_K, Qt::ControlModifier);
        if (auto* search = qobject_cast<QLineEdit*>(QApplication::focusWidget()))
            SimulatedUser::enterText(*search, label);
    }

    void undo()
    {
        logAction("undoes or redoes");
        QTest::keyClick(&user_.window(), oneIn(3) ? Qt::Key_Y : Qt::Key_Z, Qt::ControlModifier);
    }

    void drop()
    {
        const QString name = oneIn(2)
                                 ? pick(std::array{"droplets.png", "clip.mp4", "stack.tif", "cells.tif", "tiles.tif"})
                                 : pick(tempDir_.names());
        logAction("drops", name);
        user_.drop(tempDir_.path(name));
    }

    TempDir tempDir_;
    SimulatedUser user_;
    int actionsLeft_;
    QRandomGenerator random_;
    bool isDone_ = false;
};

int runRandomUser()
{
    const QStringList arguments = QCoreApplication::arguments();
    if (!RandomUser(arguments.value(1, "10000").toInt(), arguments.value(2, "1").toUInt()).survives())
        throw Error(ErrorKind::Difference, "the window no longer finds the droplets");
    qInfo("The window survived.");
    return 0;
}

} // namespace
} // namespace ocellus::test

int main(int argc, char** argv)
{
    return ocellus::test::runInTestApplication(argc, argv, ocellus::test::runRandomUser);
}
