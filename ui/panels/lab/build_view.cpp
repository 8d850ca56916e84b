#include "ui/panels/lab/build_view.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTabBar>

namespace ocellus::panels {
namespace {

enum Page : int { Messages, Limits, Assembly };

QPlainTextEdit* makeTextPage(const QString& name)
{
    auto* page = new QPlainTextEdit;
    page->setAccessibleName(name);
    page->setReadOnly(true);
    page->setFrameShape(QFrame::NoFrame);
    page->setFont(widgets::codeFont());
    return page;
}

void setText(QPlainTextEdit& page, const QString& text)
{
    if (page.toPlainText() != text)
        page.setPlainText(text);
}

QString describeLimits(const sandbox::KernelBuildReport& report)
{
    const opencl::KernelLimits& limits = report.limits;
    const auto [sizeX, sizeY, sizeZ] = limits.requiredGroup;
    QStringList lines{
        BuildView::tr("Private memory: %1 for each work-item").arg(model::toQt(formatBytes(limits.privateBytes))),
        BuildView::tr("Local memory:   %1 for each group").arg(model::toQt(formatBytes(limits.localBytes))),
        BuildView::tr("Group size:     at most %1, best a multiple of %2")
            .arg(limits.maxGroupSize)
            .arg(limits.groupMultiple)};
    if (sizeZ > 0)
        lines << BuildView::tr("Required size:  %1x%2x%3").arg(sizeX).arg(sizeY).arg(sizeZ);
    return lines.join('\n');
}

} // namespace

BuildView::BuildView()
    : tabs_(new QTabBar), status_(new widgets::ElidedLabel), messages_(new QListWidget),
      limits_(makeTextPage(tr("Limits"))), assembly_(makeTextPage(tr("Assembly")))
{
    tabs_->setAccessibleName(tr("Build output"));
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    messages_->setAccessibleName(tr("Messages"));
    messages_->setWordWrap(true);
    messages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* pages = new QStackedWidget;
    for (QWidget* page : std::initializer_list<QWidget*>{messages_, limits_, assembly_}) {
        tabs_->addTab(page->accessibleName());
        pages->addWidget(page);
    }
    pages->setMinimumHeight(48);
    auto* header = new QHBoxLayout;
    header->setContentsMargins(12, 0, 10, 2);
    header->addWidget(tabs_);
    header->addSpacing(24);
    header->addWidget(status_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(pages);

    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(tabs_, &QTabBar::currentChanged, this, &BuildView::pageChanged);
    const auto choose = [this](const QListWidgetItem* item) {
        if (const std::size_t row = messages_->row(item); row < diagnostics_.size())
            Q_EMIT messageActivated(diagnostics_[row]);
    };
    connect(messages_, &QListWidget::itemClicked, this, choose);
    connect(messages_, &QListWidget::itemActivated, this, choose);
}

bool BuildView::showsAssembly() const
{
    return tabs_->currentIndex() == Assembly;
}

void BuildView::setBuild(const controllers::KernelBuild* build, const QString& status)
{
    const bool hasFailed = build && build->report.failure;
    widgets::setRole(*status_, hasFailed ? widgets::Role::Problem : widgets::Role::Dim);
    if (!build) {
        status_->setFullText(status);
        return;
    }
    const sandbox::KernelBuildReport& report = build->report;
    status_->setFullText(hasFailed ? tr("The kernel cannot run.") : tr("“%1” is built.").arg(model::toQt(report.name)));
    listMessages(report);
    setText(*limits_, hasFailed ? QString() : describeLimits(report));
    QString assembly = build->assembly ? model::toQt(*build->assembly) : tr("Asking the driver…");
    if (assembly.isEmpty())
        assembly = tr("This driver gives its code only as a binary.");
    setText(*assembly_, hasFailed ? QString() : assembly);
}

void BuildView::listMessages(const sandbox::KernelBuildReport& report)
{
    messages_->clear();
    diagnostics_ = report.diagnostics;
    const auto add = [this](const QString& text, bool isError) {
        (new QListWidgetItem(text, messages_))
            ->setForeground(isError ? widgets::colours().problem : widgets::colours().dim);
    };
    for (const sandbox::BuildDiagnostic& diagnostic : diagnostics_) {
        const QString location =
            diagnostic.file == report.path
                ? tr("Line %1").arg(diagnostic.line)
                : tr("%1, line %2")
                      .arg(QFileInfo(model::toQt(diagnostic.file)).fileName(), QString::number(diagnostic.line));
        add(QString("%1: %2").arg(location, model::toQt(diagnostic.text)),
            diagnostic.severity == sandbox::BuildDiagnostic::Severity::Error);
    }
    if (report.failure && std::ranges::count(diagnostics_, sandbox::BuildDiagnostic::Severity::Error,
                                             &sandbox::BuildDiagnostic::severity) == 0)
        add(report.failure->what(), true);
    else if (diagnostics_.empty())
        add(report.log.empty() ? tr("No compiler messages.") : model::toQt(report.log), false);
}

} // namespace ocellus::panels
