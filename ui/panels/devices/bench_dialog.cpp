#include "ui/panels/devices/bench_dialog.h"

#include "engine/diagnostics/bench/tuner.h"
#include "ui/model/qt_support.h"
#include "ui/panels/devices/speed_chart.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>

namespace ocellus {

BenchDialog::BenchDialog(DeviceInfo device, QWidget* parent)
    : TaskDialog(parent), device_(std::move(device)), cases_(new QComboBox), chart_(new SpeedChart)
{
    auto* run = new QPushButton(tr("&Run"));
    auto* tuneButton = new QPushButton(tr("&Tune"));
    setWindowTitle(tr("Speed of %1").arg(toQt(device_.name)));
    resize(820, 560);
    cases_->setAccessibleName(tr("Cases"));
    cases_->addItem(tr("All cases"));
    for (const BenchCase& benchCase : benchCases({}))
        cases_->addItem(toQt(benchCase.name));
    run->setDefault(true);

    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(chart_->accessibleName());
    scroller->setWidgetResizable(true);
    scroller->setWidget(chart_);

    auto* buttons = new QHBoxLayout;
    for (QWidget* control : std::initializer_list<QWidget*>{cases_, run, stopButton()})
        buttons->addWidget(control);
    buttons->addStretch();
    buttons->addWidget(tuneButton);
    auto* layout = new QVBoxLayout;
    layout->addLayout(buttons);
    layout->addWidget(scroller, 1);
    setUpLayout(layout, {cases_, run, tuneButton});

    connect(run, &QPushButton::clicked, this, &BenchDialog::runCases);
    connect(tuneButton, &QPushButton::clicked, this, &BenchDialog::tuneDevice);
}

void BenchDialog::runCases()
{
    std::vector<std::string> names;
    if (cases_->currentIndex() > 0)
        names.push_back(cases_->currentText().toStdString());
    const std::vector<BenchCase> cases = benchCases(names);
    chart_->clear();
    start([this, cases, device = device_](const std::stop_token& stop) {
        Benchmark benchmark(device, Benchmark::Baselines::Timed, stop);
        for (const BenchCase& benchCase : cases) {
            setStatus(tr("Timing %1…").arg(toQt(benchCase.name)));
            setProgress(static_cast<int>(&benchCase - cases.data()), static_cast<int>(cases.size()));
            const std::optional<BenchResult> result = benchmark.run(benchCase);
            if (!result)
                return tr("Stopped.");
            postTo(this, [this, result] { chart_->add(*result); });
        }
        return tr("Shorter is faster. This device copies %L1 GB/s and computes %L2 GFLOP/s. OpenCV is version %3.")
            .arg(qRound(benchmark.peakThroughput()->bytesPerSecond / 1e9))
            .arg(qRound(benchmark.peakThroughput()->flopsPerSecond / 1e9))
            .arg(toQt(openCvVersion()));
    });
}

void BenchDialog::tuneDevice()
{
    const std::vector<TuningSearch> searches = tuningSearchesFor(device_.type);
    int trials = 0;
    for (const TuningSearch& search : searches)
        trials += 1 + static_cast<int>(search.candidates.size());
    start([this, searches, trials, device = device_](const std::stop_token& stop) {
        setStatus(tr("Tuning…"));
        int done = 0;
        const std::optional<TuningTable> best = tune(
            device, searches, [&](const TuningTrial& /*trial*/) { setProgress(++done, trials); }, stop);
        if (!best)
            return tr("Stopped. The tuning is unchanged.");
        postTo(this, [this] { Q_EMIT tuned(); });
        return tr("Faster parameters were found for %1 of %2 kernels, and saved for this device.")
            .arg(best->size())
            .arg(searches.size());
    });
}

} // namespace ocellus
