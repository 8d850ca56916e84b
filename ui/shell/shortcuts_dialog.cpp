#include "ui/shell/shortcuts_dialog.h"

#include "ui/widgets/icons.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace ocellus::shell {
namespace {

struct Section {
    QString title;
    std::vector<QStringList> rows; ///< Each has an action and its shortcut
};

QString plainLabel(QString label)
{
    return label.remove('&').remove(u'…');
}

std::vector<Section> sectionsOf(const QMenuBar& menus)
{
    std::vector<Section> sections;
    for (const QAction* title : menus.actions()) {
        Section section{plainLabel(title->text())};
        for (const QAction* action : title->menu()->actions()) {
            if (!action->shortcut().isEmpty())
                section.rows.push_back(
                    {plainLabel(action->text()), action->shortcut().toString(QKeySequence::NativeText)});
        }
        if (!section.rows.empty())
            sections.push_back(section);
    }
    return sections;
}

} // namespace

ShortcutsDialog::ShortcutsDialog(QMenuBar& menus) : QDialog(menus.window())
{
    setWindowTitle(tr("Keyboard and mouse shortcuts"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(620, 600);
    std::vector<Section> sections = sectionsOf(menus);
    sections.push_back({tr("In the image"),
                        {{tr("Zoom"), tr("Wheel")},
                         {tr("Move"), tr("Drag, or arrow keys")},
                         {tr("Fit"), tr("Double click")},
                         {tr("Select a detection, or add to the selection"), tr("Click, Ctrl+click")},
                         {tr("Select none, or stop picking"), tr("Esc")},
                         {tr("Move the before/after line"), tr("Drag it, or Shift+arrow keys")},
                         {tr("Pick an object"), tr("Shift+drag")},
                         {tr("Drag the annotated image out"), tr("Ctrl+drag")}}});
    sections.push_back({tr("With a tool"),
                        {{tr("Move the image"), tr("Drag with the middle button")},
                         {tr("Leave the tool"), tr("Esc")},
                         {tr("Delete the selected circles, or the region"), tr("Del")},
                         {tr("Add a circle inside another"), tr("Shift+click")}}});
    sections.push_back({tr("In a volume"),
                        {{tr("Move the crosshair, or rotate the projection"), tr("Drag, or arrow keys")},
                         {tr("Scroll through the slices"), tr("Wheel, Page Up, Page Down")},
                         {tr("Zoom"), tr("Ctrl+wheel")}}});
    sections.push_back({tr("On a step"),
                        {{tr("Show its output"), tr("Click its name")},
                         {tr("Move it"), tr("Drag its name, or Alt+Up, Alt+Down")},
                         {tr("Duplicate it"), tr("Ctrl+D")},
                         {tr("Reset its settings"), tr("Ctrl+R")},
                         {tr("Remove it"), tr("Del")}}});
    sections.push_back({tr("On a source"), {{tr("Close it"), tr("Del")}}});
    sections.push_back(
        {tr("In a kernel's editor"), {{tr("Save the kernel"), tr("Ctrl+S")}, {tr("Leave the editor"), tr("Esc")}}});
    sections.push_back({tr("In the timeline"),
                        {{tr("Zoom"), tr("Wheel, Up, Down")},
                         {tr("Move"), tr("Drag the axis, Shift+wheel, Left, Right")},
                         {tr("Measure"), tr("Drag the lanes")},
                         {tr("Select a span and its frame"), tr("Click, [ and ]")},
                         {tr("Zoom to what is measured or selected"), tr("Return")},
                         {tr("Select none"), tr("Esc")}}});

    auto* search = new QLineEdit;
    search->setAccessibleName(tr("Search the shortcuts"));
    search->setPlaceholderText(tr("Search"));
    search->addAction(widgets::lineIcon("search"), QLineEdit::LeadingPosition);
    auto* list = new QTreeWidget;
    list->setAccessibleName(tr("Keys"));
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search);
    layout->addWidget(list);

    const auto fill = [list, sections](const QString& query) {
        list->clear();
        QFont bold = list->font();
        bold.setWeight(QFont::DemiBold);
        for (const auto& [title, rows] : sections) {
            auto* heading = new QTreeWidgetItem(list, {title});
            heading->setFont(0, bold);
            for (const QStringList& row : rows) {
                if ((title + " " + row.join(' ')).contains(query, Qt::CaseInsensitive))
                    heading->addChild(new QTreeWidgetItem(row));
            }
            heading->setHidden(heading->childCount() == 0);
        }
        list->expandAll();
    };
    connect(search, &QLineEdit::textChanged, this, fill);
    fill({});
}

} // namespace ocellus::shell
