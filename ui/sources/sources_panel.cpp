#include "ui/sources/sources_panel.h"

#include "ui/style/icons.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QAction>
#include <QListWidget>
#include <QTimer>
#include <QToolButton>

namespace ocellus {
namespace {

QString iconFor(const Source& source)
{
    if (!source.problem.isEmpty())
        return "warning";
    if (!source.frames)
        return "more";
    if (source.frames->frameRate())
        return "video";
    return source.frames->frameCount() > 1 ? "stack" : "picture";
}

} // namespace

SourcesPanel::SourcesPanel(Workspace& workspace) : Panel(tr("Sources")), workspace_(workspace), list_(new QListWidget)
{
    list_->setAccessibleName(tr("Sources"));
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setUniformItemSizes(true);
    setWidget(list_);

    auto* remove = new QAction(lineIcon("close"), tr("Close this source"), this);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    remove->setEnabled(false);
    list_->addAction(remove);
    auto* removeButton = new QToolButton;
    removeButton->setDefaultAction(remove);
    addToHeader(removeButton);

    // A drop of a thousand files reports each as it opens, and the list need not follow every one.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    soon->setInterval(100);
    connect(soon, &QTimer::timeout, this, &SourcesPanel::refresh);
    connect(&workspace, &Workspace::sourcesChanged, this, [this, soon] {
        if (list_->count() != std::ssize(workspace_.sources()))
            refresh();
        else if (!soon->isActive())
            soon->start();
    });
    connect(&workspace, &Workspace::currentSourceChanged, this, [this, remove] {
        remove->setEnabled(workspace_.currentSource() != nullptr);
        refresh();
    });
    connect(remove, &QAction::triggered, this, [this] { workspace_.removeSource(workspace_.currentRow()); });
    connect(list_, &QListWidget::currentRowChanged, &workspace, &Workspace::selectSource);
}

void SourcesPanel::refresh()
{
    const QSignalBlocker quiet(list_);
    const std::vector<Source>& sources = workspace_.sources();
    while (list_->count() > std::ssize(sources))
        delete list_->item(list_->count() - 1);
    while (list_->count() < std::ssize(sources))
        list_->addItem(QString());
    for (int row = 0; row < list_->count(); ++row) {
        const Source& source = sources[row];
        QListWidgetItem& item = *list_->item(row);
        const int frames = source.frames ? source.frames->frameCount() : 0;
        item.setText(frames > 1 ? tr("%1  ·  %2 frames").arg(source.name, QString::number(frames)) : source.name);
        item.setToolTip(plainToolTip(source.problem.isEmpty() ? toQt(source.path) : source.problem));
        if (item.data(Qt::UserRole) != iconFor(source)) {
            item.setData(Qt::UserRole, iconFor(source));
            item.setIcon(lineIcon(iconFor(source)));
        }
    }
    list_->setCurrentRow(workspace_.currentRow());
}

} // namespace ocellus
