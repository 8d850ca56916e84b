#include "engine/measure/regions.h"
#include "ui/measure/card.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QToolButton>

namespace ocellus {
namespace {

class RegionsCard : public Card {
    Q_OBJECT

public:
    RegionsCard(Workspace& workspace, EngineBridge& engine)
        : Card(tr("What counts"), workspace, engine),
          hint_(makeParagraph(tr("The whole picture. Draw regions with the tools beside it."), Role::Dim)),
          list_(new QWidget), dropsCut_(new QCheckBox(tr("Leave out cut circles"))),
          corrections_(makeLabel({}, Role::Dim)), clear_(new QPushButton(tr("Clear the corrections")))
    {
        (new QVBoxLayout(list_))->setContentsMargins({});
        list_->layout()->setSpacing(0);
        dropsCut_->setToolTip(tr("Those that the border of the picture or of a region cuts"));
        for (QWidget* widget : std::initializer_list<QWidget*>{hint_, list_, dropsCut_, corrections_, clear_})
            add(widget);
        connect(dropsCut_, &QCheckBox::clicked, this, [&workspace](bool on) {
            workspace.changeProtocol(tr("changing what counts"), [on](Protocol& protocol) { protocol.dropsCut = on; });
        });
        connect(clear_, &QPushButton::clicked, this, [&workspace] {
            workspace.changeProtocol(tr("clearing the corrections"),
                                     [](Protocol& protocol) { protocol.corrections.clear(); });
        });
    }

    bool applies() const override { return workspace().currentSource() != nullptr; }

    void refresh() override
    {
        const Protocol& protocol = workspace().protocol();
        hint_->setVisible(protocol.regions.empty());
        list_->setVisible(!protocol.regions.empty());
        dropsCut_->setChecked(protocol.dropsCut);
        corrections_->setText(tr("Corrections by hand: %1").arg(protocol.corrections.size()));
        corrections_->setVisible(!protocol.corrections.empty());
        clear_->setVisible(!protocol.corrections.empty());
        if (std::exchange(listed_, protocol.regions) == protocol.regions)
            return;
        for (QWidget* row : list_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            row->hide();
            row->deleteLater(); // Its own button may be what asked for this.
        }
        for (int index = 0; index < std::ssize(listed_); ++index)
            list_->layout()->addWidget(makeRow(index));
    }

private:
    QWidget* makeRow(int index)
    {
        const Region& region = listed_[index];
        const std::array forms{tr("Rectangle"), tr("Ellipse"), tr("Polygon")};
        auto* name = new ElidedLabel;
        name->say(tr("%1 %2×%3")
                      .arg(forms.at(static_cast<std::size_t>(region.form)))
                      .arg(boundsOf(region).width())
                      .arg(boundsOf(region).height()));
        auto* leaveOut = new QCheckBox(tr("Leave out"));
        leaveOut->setAccessibleName(tr("Leave out region %1").arg(index + 1));
        leaveOut->setChecked(region.isLeftOut);
        QToolButton* remove = makeIconButton("close", tr("Remove region %1").arg(index + 1));
        connect(leaveOut, &QCheckBox::clicked, this, [this, index](bool on) {
            workspace().changeProtocol(tr("changing a region"),
                                       [=](Protocol& protocol) { protocol.regions.at(index).isLeftOut = on; });
        });
        connect(remove, &QToolButton::clicked, this, [this, index] {
            workspace().changeProtocol(tr("removing a region"), [=](Protocol& protocol) {
                protocol.regions.erase(protocol.regions.begin() + index);
            });
        });

        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(name, 1);
        layout->addWidget(leaveOut);
        layout->addWidget(remove);
        return row;
    }

    QLabel* hint_;
    QWidget* list_;
    QCheckBox* dropsCut_;
    QLabel* corrections_;
    QPushButton* clear_;
    std::vector<Region> listed_;
};

} // namespace

Card* makeRegionsCard(Workspace& workspace, EngineBridge& engine)
{
    return new RegionsCard(workspace, engine);
}

} // namespace ocellus

#include "regions_card.moc"
