#include "ui/panels/sources/sources_panel.h"

#include "ui/panels/sources/sources_model.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QAction>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace ocellus::panels {
namespace {

/// Paints a source's thumbnail, with its name and a line of detail beside it.
class SourceDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*cell*/) const override
    {
        return {1, std::max(frame.height(), 2 * option.fontMetrics.height()) + 2 * margin + 2};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override
    {
        const QRect row = option.rect.adjusted(0, 0, 0, -2);
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setPen(option.state & QStyle::State_HasFocus ? QPen(widgets::colours().accent) : Qt::NoPen);
            painter->setBrush(option.state & QStyle::State_Selected ? widgets::colours().selection
                                                                    : widgets::colours().hover);
            painter->drawRoundedRect(QRectF(row).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        }

        const QRect slot(QPoint(row.left() + margin, row.center().y() + 1 - frame.height() / 2), frame);
        const QVariant image = cell.data(Qt::DecorationRole);
        if (const auto thumbnail = image.value<QImage>(); !thumbnail.isNull()) {
            QRect target({}, (thumbnail.size() / 2).expandedTo({1, 1}));
            target.moveCenter(slot.center());
            painter->drawImage(target, thumbnail);
        } else {
            image.value<QIcon>().paint(painter, {slot.center() - QPoint(10, 10), QSize(20, 20)});
        }

        QRect line(slot.right() + 9, row.center().y() + 1 - option.fontMetrics.height(), 0,
                   option.fontMetrics.height());
        line.setRight(row.right() - margin);
        painter->setPen(widgets::colours().text);
        painter->drawText(line, Qt::AlignVCenter,
                          option.fontMetrics.elidedText(cell.data().toString(), Qt::ElideMiddle, line.width()));
        painter->setPen(cell.data(SourcesModel::HasProblem).toBool() ? widgets::colours().problem
                                                                     : widgets::colours().dim);
        painter->drawText(
            line.translated(0, line.height()), Qt::AlignVCenter,
            option.fontMetrics.elidedText(cell.data(SourcesModel::Detail).toString(), Qt::ElideRight, line.width()));
        painter->restore();
    }

private:
    static constexpr int margin = 4;
    static constexpr QSize frame{SourcesModel::thumbnailSize.width() / 2, SourcesModel::thumbnailSize.height() / 2};
};

} // namespace

SourcesPanel::SourcesPanel(model::Workspace& workspace, controllers::BatchCounter& batchCounter)
    : widgets::Panel("sources", tr("Sources")), runAll_(new QAction(this))
{
    auto* list = new QListView;
    auto* model = new SourcesModel(workspace, batchCounter, list);
    list->setObjectName("sourceList");
    list->setAccessibleName(tr("Sources"));
    list->setModel(model);
    list->setItemDelegate(new SourceDelegate(list));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    list->setMouseTracking(true);
    list->setMinimumHeight(48);
    setWidget(list);

    auto* remove = new QAction(widgets::lineIcon("close"), tr("Close this source"), this);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    list->addAction(remove);
    runAll_->setShortcut(Qt::Key_F5);
    QToolButton* runButton = widgets::makeButton(runAll_, Qt::ToolButtonTextBesideIcon,
                                                 tr("Run the pipeline on every source, and count what it finds"));
    addToHeader(runButton);
    addToHeader(widgets::makeButton(remove, Qt::ToolButtonIconOnly));

    const auto syncSelection = [=, this, &workspace] {
        remove->setEnabled(workspace.currentSource() != nullptr);
        runAll_->setEnabled(workspace.currentSource() != nullptr);
        list->setCurrentIndex(model->index(workspace.currentRow()));
    };
    const auto updateRunAction = [this, &batchCounter, runButton] {
        const QString label = batchCounter.isRunning() ? tr("Stop") : tr("Run all");
        if (label == runAll_->text())
            return;
        runAll_->setText(label);
        runAll_->setIcon(widgets::lineIcon(batchCounter.isRunning() ? "stop" : "run"));
        runButton->setAccessibleName(label);
    };
    connect(&workspace, &model::Workspace::sourcesChanged, this, syncSelection);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, syncSelection);
    connect(&batchCounter, &controllers::BatchCounter::progressChanged, this, updateRunAction);
    connect(runAll_, &QAction::triggered, &batchCounter,
            [&batchCounter] { batchCounter.isRunning() ? batchCounter.cancel() : batchCounter.start(); });
    connect(remove, &QAction::triggered, this, [&workspace] { workspace.removeSource(workspace.currentRow()); });
    connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [&workspace](const QModelIndex& cell) { workspace.selectSource(cell.row()); });
    syncSelection();
    updateRunAction();
}

} // namespace ocellus::panels
