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

namespace ocellus {
namespace {

enum Page : int { Messages, Limits, Assembly };

QPlainTextEdit* makeTextPage(const QString& name)
{
    auto* page = new QPlainTextEdit;
    page->setAccessibleName(name);
    page->setReadOnly(true);
    page->setFrameShape(QFrame::NoFrame);
    page->setFont(codeFont());
    return page;
}

void setText(QPlainTextEdit& page, const QString& text)
{
    if (page.toPlainText() != text)
        page.setPlainText(text);
}

QString describeLimits(const KernelBuildReport& report)
{
    const KernelLimits& limits = report.limits;
    const auto [sizeX, sizeY, sizeZ] = limits.requiredGroup;
    QStringList lines{
        BuildView::tr("Private memory: %1 for each work-item").arg(toQt(formatBytes(limits.privateBytes))),
        BuildView::tr("Local memory:   %1 for each group").arg(toQt(formatBytes(limits.localBytes))),
        BuildView::tr("Group size:     at most %1, best a multiple of %2")
            .arg(limits.maxGroupSize)
            .arg(limits.groupMultiple)};
    if (sizeZ > 0)
        lines << BuildView::tr("Required size:  %1x%2x%3").arg(sizeX).arg(sizeY).arg(sizeZ);
    return lines.join('\n');
}

} // namespace

BuildView::BuildView()
    : tabs_(new QTabBar), status_(new ElidedLabel), messages_(new QListWidget), limits_(makeTextPage(tr("Limits"))),
      assembly_(makeTextPage(tr("Assembly")))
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

void BuildView::setBuild(const KernelBuild* build, const QString& status)
{
    const bool hasFailed = build && build->report.failure;
    setRole(*status_, hasFailed ? Role::Problem : Role::Dim);
    if (!build) {
        status_->setFullText(status);
        return;
    }
    const KernelBuildReport& report = build->report;
    status_->setFullText(hasFailed ? tr("The kernel cannot run.") : tr("“%1” is built.").arg(toQt(report.name)));
    listMessages(report);
    setText(*limits_, hasFailed ? QString() : describeLimits(report));
    QString assembly = build->assembly ? toQt(*build->assembly) : tr("Asking the driver…");
    if (assembly.isEmpty())
        assembly = tr("This driver gives its code only as a binary.");
    setText(*assembly_, hasFailed ? QString() : assembly);
}

void BuildView::listMessages(const KernelBuildReport& report)
{
    messages_->clear();
    diagnostics_ = report.diagnostics;
    const auto add = [this](const QString& text, bool isError) {
        (new QListWidgetItem(text, messages_))->setForeground(isError ? colours().problem : colours().dim);
    };
    for (const BuildDiagnostic& diagnostic : diagnostics_) {
        const QString location =
            diagnostic.file == report.path
                ? tr("Line %1").arg(diagnostic.line)
                : tr("%1, line %2").arg(QFileInfo(toQt(diagnostic.file)).fileName(), QString::number(diagnostic.line));
        add(QString("%1: %2").arg(location, toQt(diagnostic.text)),
            diagnostic.severity == BuildDiagnostic::Severity::Error);
    }
    if (report.failure &&
        std::ranges::count(diagnostics_, BuildDiagnostic::Severity::Error, &BuildDiagnostic::severity) == 0)
        add(report.failure->what(), true);
    else if (diagnostics_.empty())
        add(report.log.empty() ? tr("No compiler messages.") : toQt(report.log), false);
}

} // namespace ocellus
