#include "ui/panels/devices/bench_dialog.h"

#include "engine/diagnostics/bench/tuner.h"
#include "ui/model/qt_support.h"
#include "ui/panels/devices/speed_chart.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>

namespace ocellus::panels {

BenchDialog::BenchDialog(opencl::DeviceInfo device, QWidget* parent)
    : tasks::TaskDialog(parent), device_(std::move(device)), cases_(new QComboBox), chart_(new SpeedChart)
{
    auto* run = new QPushButton(tr("&Run"));
    auto* tuneButton = new QPushButton(tr("&Tune"));
    setWindowTitle(tr("Speed of %1").arg(model::toQt(device_.name)));
    resize(820, 560);
    cases_->setAccessibleName(tr("Cases"));
    cases_->addItem(tr("All cases"));
    for (const bench::BenchCase& benchCase : bench::benchCases({}))
        cases_->addItem(model::toQt(benchCase.name));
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
    const std::vector<bench::BenchCase> cases = bench::benchCases(names);
    chart_->clear();
    start([this, cases, device = device_](const std::stop_token& stop) {
        bench::Benchmark benchmark(device, bench::Benchmark::Baselines::Timed, stop);
        for (const bench::BenchCase& benchCase : cases) {
            setStatus(tr("Timing %1…").arg(model::toQt(benchCase.name)));
            setProgress(static_cast<int>(&benchCase - cases.data()), static_cast<int>(cases.size()));
            const std::optional<bench::BenchResult> result = benchmark.run(benchCase);
            if (!result)
                return tr("Stopped.");
            model::postTo(this, [this, result] { chart_->add(*result); });
        }
        return tr("Shorter is faster. This device copies %L1 GB/s and computes %L2 GFLOP/s. OpenCV is version %3.")
            .arg(qRound(benchmark.peakThroughput()->bytesPerSecond / 1e9))
            .arg(qRound(benchmark.peakThroughput()->flopsPerSecond / 1e9))
            .arg(model::toQt(bench::openCvVersion()));
    });
}

void BenchDialog::tuneDevice()
{
    const std::vector<bench::TuningSearch> searches = bench::tuningSearchesFor(device_);
    int trials = 0;
    for (const bench::TuningSearch& search : searches)
        trials += 1 + static_cast<int>(search.candidates.size());
    start([this, searches, trials, device = device_](const std::stop_token& stop) {
        setStatus(tr("Tuning…"));
        int done = 0;
        const std::optional<opencl::TuningTable> best = bench::tune(
            device, searches, [&](const bench::TuningTrial& /*trial*/) { setProgress(++done, trials); }, stop);
        if (!best)
            return tr("Stopped. The tuning is unchanged.");
        model::postTo(this, [this] { Q_EMIT tuned(); });
        return tr("Faster parameters were found for %1 of %2 kernels, and saved for this device.")
            .arg(best->size())
            .arg(searches.size());
    });
}

} // namespace ocellus::panels
