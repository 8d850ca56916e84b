#include "ui/devices/bench_dialog.h"

#include "engine/bench/tuner.h"
#include "ui/devices/speed_chart.h"
#include "ui/style/widgets.h"
#include "ui/workspace/qt_support.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

namespace ocellus {

BenchDialog::BenchDialog(DeviceInfo device, QWidget* parent)
    : QDialog(parent), device_(std::move(device)), cases_(new QComboBox), chart_(new SpeedChart),
      status_(makeParagraph({}, Role::Dim)), progress_(new QProgressBar), run_(new QPushButton(tr("&Run"))),
      tune_(new QPushButton(tr("&Tune"))), stop_(new QPushButton(tr("&Stop")))
{
    setWindowTitle(tr("Speed of %1").arg(toQt(device_.name)));
    resize(820, 560);
    cases_->setAccessibleName(tr("Cases"));
    cases_->addItem(tr("All cases"));
    for (const BenchCase& benchCase : benchCases({}))
        cases_->addItem(toQt(benchCase.name));
    run_->setDefault(true);
    progress_->setTextVisible(false);
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(chart_->accessibleName());
    scroller->setWidgetResizable(true);
    scroller->setWidget(chart_);

    auto* buttons = new QHBoxLayout;
    for (QWidget* control : std::initializer_list<QWidget*>{cases_, run_, stop_})
        buttons->addWidget(control);
    buttons->addStretch();
    buttons->addWidget(tune_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(buttons);
    layout->addWidget(scroller, 1);
    layout->addWidget(progress_);
    layout->addWidget(status_);

    connect(run_, &QPushButton::clicked, this, &BenchDialog::runCases);
    connect(tune_, &QPushButton::clicked, this, &BenchDialog::tuneDevice);
    connect(stop_, &QPushButton::clicked, this, [this] { thread_.request_stop(); });
    setBusy(false);
}

void BenchDialog::done(int result)
{
    QDialog::done(result);
    isClosed_ = true;
    thread_.request_stop();
    if (!thread_.joinable())
        deleteLater();
}

void BenchDialog::runCases()
{
    std::vector<std::string> names;
    if (cases_->currentIndex() > 0)
        names.push_back(cases_->currentText().toStdString());
    const std::vector<BenchCase> cases = benchCases(names);
    chart_->clear();
    start(static_cast<int>(cases.size()), [this, cases](const std::stop_token& stop) {
        Benchmark benchmark(device_, Benchmark::Peers::Timed, stop);
        for (const BenchCase& benchCase : cases) {
            postTo(this, [this, name = toQt(benchCase.name)] { status_->setText(tr("Timing %1…").arg(name)); });
            const std::optional<BenchResult> result = benchmark.run(benchCase);
            if (!result)
                return tr("Stopped.");
            postTo(this, [this, result] {
                chart_->add(*result);
                progress_->setValue(progress_->value() + 1);
            });
        }
        return tr("Shorter is faster. This device copies %L1 GB/s and computes %L2 GFLOP/s. OpenCV is version %3.")
            .arg(qRound(benchmark.limits()->bytesPerSecond / 1e9))
            .arg(qRound(benchmark.limits()->flopsPerSecond / 1e9))
            .arg(toQt(openCvVersion()));
    });
}

void BenchDialog::tuneDevice()
{
    const std::vector<ShapeSearch> searches = shapeSearchesFor(device_.type);
    int trials = 0;
    for (const ShapeSearch& search : searches)
        trials += 1 + static_cast<int>(search.candidates.size());
    status_->setText(tr("Trying shapes…"));
    start(trials, [this, searches](const std::stop_token& stop) {
        const auto advance = [this](const Trial& /*trial*/) {
            postTo(this, [this] { progress_->setValue(progress_->value() + 1); });
        };
        const std::optional<ShapeTable> winners = tune(device_, searches, advance, stop);
        if (!winners)
            return tr("Stopped. The shapes are as they were.");
        postTo(this, [this] { Q_EMIT tuned(); });
        return tr("Faster shapes were found for %1 of %2 kernels, and are kept for this device.")
            .arg(winners->size())
            .arg(searches.size());
    });
}

void BenchDialog::start(int steps, Work work)
{
    progress_->setRange(0, steps);
    progress_->setValue(0);
    setRole(*status_, Role::Dim);
    setBusy(true);
    thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
        try {
            postTo(this, [this, words = work(stop)] { finish(words, false); });
        } catch (...) {
            postTo(this, [this, words = QString(currentError().what())] { finish(words, true); });
        }
    });
}

void BenchDialog::finish(const QString& words, bool hasFailed)
{
    thread_.join();
    status_->setText(words);
    setRole(*status_, hasFailed ? Role::Problem : Role::Dim);
    setBusy(false);
    if (isClosed_)
        deleteLater();
}

void BenchDialog::setBusy(bool busy)
{
    for (QWidget* control : std::initializer_list<QWidget*>{cases_, run_, tune_})
        control->setEnabled(!busy);
    stop_->setEnabled(busy);
    progress_->setVisible(busy);
}

} // namespace ocellus
