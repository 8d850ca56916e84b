#include "ui/panels/camera/camera_dialog.h"

#include "engine/data/camera_input.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace ocellus::panels {
namespace {

constexpr int cameraIdColumn = 2;

} // namespace

CameraDialog::CameraDialog(model::Workspace& workspace, QWidget* parent)
    : QDialog(parent), list_(new QTreeWidget), searchNetwork_(new QPushButton(tr("Search the &network"))),
      address_(new QLineEdit), status_(widgets::makeWrappedLabel({}, widgets::Role::Dim))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Open a camera"));
    resize(560, 340);
    list_->setAccessibleName(tr("Cameras"));
    list_->setHeaderLabels({tr("Camera"), tr("Kind"), tr("ID")});
    list_->setRootIsDecorated(false);
    list_->header()->setStretchLastSection(false);
    list_->header()->setMinimumSectionSize(120);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    address_->setAccessibleName(tr("IP address"));
    address_->setPlaceholderText(tr("Or a GigE Vision camera's IP address"));
    searchNetwork_->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* open = buttons->addButton(tr("&Open"), QDialogButtonBox::AcceptRole);
    open->setDefault(true);
    open->setEnabled(false);

    auto* network = new QHBoxLayout;
    network->addWidget(searchNetwork_);
    network->addWidget(address_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addWidget(list_, 1);
    layout->addLayout(network);
    layout->addWidget(status_);
    layout->addWidget(buttons);

    const auto enableOpen = [this, open] { open->setEnabled(!chosenId().isEmpty()); };
    connect(list_, &QTreeWidget::itemSelectionChanged, this, [this, enableOpen] {
        if (!list_->selectedItems().isEmpty())
            address_->clear();
        enableOpen();
    });
    connect(address_, &QLineEdit::textEdited, this, [this, enableOpen] {
        list_->clearSelection();
        enableOpen();
    });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(searchNetwork_, &QPushButton::clicked, this, [this] { search(io::CameraSearch::Network); });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this,
            [this, &workspace] { workspace.open({model::toQt(cameraInputOf(chosenId().toStdString()))}); });
    search(io::CameraSearch::Local);
}

QString CameraDialog::chosenId() const
{
    const QList<QTreeWidgetItem*> selected = list_->selectedItems();
    return selected.isEmpty() ? address_->text().trimmed() : selected.front()->text(cameraIdColumn);
}

void CameraDialog::search(io::CameraSearch scope)
{
    status_->setText(tr("Looking for cameras…"));
    searchNetwork_->setEnabled(false);
    searcher_.post([this, scope] {
        model::postTo(this, [this, scope, list = io::listCameras(scope)] { showCameras(list, scope); });
    });
}

void CameraDialog::showCameras(const io::CameraList& list, io::CameraSearch scope)
{
    list_->clear();
    for (const auto& [id, name, kind] : list.cameras)
        new QTreeWidgetItem(list_, {model::toQt(name), model::translated(io::nameOf(kind)), model::toQt(id)});
    if (address_->text().isEmpty())
        list_->setCurrentItem(list_->topLevelItem(0));

    const auto found = std::ranges::count(list.cameras, io::CameraInfo::Kind::GigE, &io::CameraInfo::kind);
    QStringList lines;
    if (scope == io::CameraSearch::Local)
        lines << tr("A search for GigE Vision cameras sends a broadcast on every network of this computer.");
    else
        lines << (found > 0 ? tr("GigE Vision cameras that answered: %1.").arg(found)
                            : tr("No GigE Vision camera answered. Check its power, its subnet and the firewall."));
    std::ranges::transform(list.problems, std::back_inserter(lines), model::toQt);
    status_->setText(lines.join('\n'));
    searchNetwork_->setEnabled(true);
}

} // namespace ocellus::panels
