#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/widgets/elided_combo_box.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QMenuBar>
#include <QToolBar>
#include <QTranslator>

namespace ocellus::test {
namespace {

/// Marks whatever goes through tr().
class BracketingTranslator : public QTranslator {
public:
    bool isEmpty() const override { return false; }

    QString translate(const char* context, const char* text, const char* /*note*/, int /*count*/) const override
    {
        return context[0] == 'Q' && qstrcmp(context, "QObject") != 0 ? QString() : QString("«%1»").arg(text);
    }
};

QString textOf(const QWidget& widget)
{
    return widget.property(qobject_cast<const QComboBox*>(&widget) ? "currentText" : "text").toString();
}

class FinishTest : public WindowFixture {
    Q_OBJECT

    /// Calls `check` on every visible widget, for each tab and dialog, and with each operation's form.
    void forEachVisibleWidget(const std::function<void(QWidget&)>& check) const
    {
        const auto look = [&] {
            QTest::qWait(20);
            for (QWidget* widget : user().window().findChildren<QWidget*>()) {
                if (widget->isVisible())
                    check(*widget);
            }
        };
        look();
        user().drop(writeVideo(3));
        Pipeline everything;
        for (const OperationInfo* operation : ops::catalogue())
            everything.push_back({operation});
        QVERIFY(user().waitForResult());
        user().press(Qt::Key_K);
        for (const Qt::Key tab : {Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5}) {
            user().press(tab, Qt::AltModifier);
            look();
        }
        for (const QKeyCombination keys : {Qt::CTRL | Qt::Key_E, QKeyCombination(Qt::Key_F1)}) {
            user().press(keys.key(), keys.keyboardModifiers());
            look();
            delete user().window().findChild<QDialog*>();
        }
        // Close the source, so that the steps are shown but not run.
        user().press(Qt::Key_W, Qt::ControlModifier);
        workspace().setPipeline(everything);
        look();
    }

private Q_SLOTS:
    void everyActionHasUniqueShortcut()
    {
        QStringList keys;
        for (const QAction* title : user().window().menuBar()->actions()) {
            for (const QAction* action : title->menu()->actions()) {
                if (action->isSeparator() || action->menu() || action->text().contains("About"))
                    continue;
                QVERIFY2(!action->shortcut().isEmpty(), qPrintable(action->text()));
                keys << action->shortcut().toString();
            }
            keys << QKeySequence::mnemonic(title->text()).toString();
        }
        QCOMPARE(keys.removeDuplicates(), 0);
    }

    void everyControlHasANameAndNoTextIsClipped()
    {
        QStringList problems;
        forEachVisibleWidget([&](QWidget& widget) {
            const bool isButton = qobject_cast<QAbstractButton*>(&widget) != nullptr;
            const bool isInternal =
                widget.objectName().startsWith("qt_") || widget.focusProxy() || widget.inherits("QHeaderView");
            if (widget.focusPolicy() & Qt::TabFocus && !isInternal && widget.accessibleName().isEmpty() &&
                (!isButton || textOf(widget).isEmpty()))
                problems << QString("a %1 has no name").arg(widget.metaObject()->className());

            const auto* label = qobject_cast<QLabel*>(&widget);
            const bool isTooLow = label && label->wordWrap() && label->heightForWidth(label->width()) > label->height();
            const bool isTooNarrow = (isButton || (label && !label->wordWrap())) &&
                                     widget.width() < widget.sizeHint().width() && !textOf(widget).isEmpty() &&
                                     widget.toolTip() != widgets::plainToolTip(textOf(widget));
            if (isTooLow || isTooNarrow)
                problems << textOf(widget);
        });
        problems.removeDuplicates();
        QCOMPARE(problems.join(" | "), "");
        QCOMPARE(user().window().size(), QSize(1280, 720));
    }

    void longNamesOfDevicesCanBeToldApart()
    {
        findThreeDroplets();
        auto& picker = user().find<QComboBox>("Device");
        const auto render = [&picker](const QString& suffix) {
            picker.setItemText(picker.currentIndex(), QString(150, 'x') + suffix);
            QTest::qWait(20);
            return picker.grab().toImage();
        };
        QVERIFY(render("(CPU)") != render("(GPU)"));
        QCOMPARE(picker.toolTip(), widgets::plainToolTip(picker.currentText()));
    }

    void narrowWindowDropsLabelsAndKeepsTheDevice()
    {
        const auto& picker = user().find<QComboBox>("Device");
        const auto* bar = user().window().findChild<QToolBar*>("tools");
        for (const auto& [width, style] :
             {std::pair{1000, Qt::ToolButtonIconOnly}, {1280, Qt::ToolButtonTextBesideIcon}}) {
            user().window().resize(width, 720);
            QTRY_COMPARE(bar->toolButtonStyle(), style);
            QTRY_VERIFY(picker.isVisible());
        }
    }

    void nameThatFitsIsShownWhole()
    {
        const auto render = [](QComboBox&& box, const QString& name) {
            box.addItem(name);
            box.resize(box.sizeHint());
            return box.grab().toImage();
        };
        for (QString name = "NVIDIA GeForce RTX 4090 Laptop (GPU)"; name.size() > 3; name.chop(1))
            QVERIFY2(render(widgets::ElidedComboBox(), name) == render(QComboBox(), name), qPrintable(name));
    }

    void everyStringCanBeTranslated()
    {
        BracketingTranslator translator;
        QCoreApplication::installTranslator(&translator);
        restart();
        QStringList plain;
        const QRegularExpression word("[A-Za-z]{3}");
        forEachVisibleWidget([&](QWidget& widget) {
            QStringList texts{textOf(widget), widget.toolTip(), widget.accessibleName()};
            for (const QAction* action : widget.actions()) {
                for (const QAction* item : action->menu() ? action->menu()->actions() : QList<QAction*>())
                    texts << item->text();
            }
            // Device descriptions, paths, file format names and Qt's buttons are not ours to translate.
            if (widget.parent()->inherits("QDialogButtonBox") || widget.inherits("QLineEdit") ||
                widget.accessibleName() == "«Device»" || widget.accessibleName() == "«Format»")
                return;
            for (const QString& text : texts) {
                if (text.contains(word) && !text.contains(u'«') &&
                    !user().window().findChild<QWidget*>("devices")->isAncestorOf(&widget))
                    plain << text;
            }
        });
        plain.removeDuplicates();
        QCOMPARE(plain.join(" | "), "");
    }

    void tabOrderFollowsLayout()
    {
        findThreeDroplets();
        user().addStep("Gaussian blur");
        user().click("Unfold");
        user().find<QAbstractButton>("Add a step").setFocus();
        QStringList visited;
        for (int stop = 0; stop < 60 && !visited.contains("Timeline"); ++stop) {
            user().press(Qt::Key_Tab);
            visited << QApplication::focusWidget()->accessibleName();
        }
        qsizetype last = -1;
        for (const char* name : {"Use Gaussian blur", "Sigma", "Use Circles", "Min radius", "Sources", "Image",
                                 "Detections", "Timeline"}) {
            QVERIFY2(visited.indexOf(name) > last, qPrintable(visited.join(", ")));
            last = visited.indexOf(name);
        }
    }
};

OCELLUS_SUITE(finish, FinishTest);

} // namespace
} // namespace ocellus::test

#include "finish_test.moc"
