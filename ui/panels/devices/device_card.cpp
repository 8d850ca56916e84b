#include "ui/panels/devices/device_card.h"

#include "engine/base/text.h"
#include "engine/diagnostics/devices/device_speed.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/opencl/device_support.h"
#include "ui/model/qt_support.h"
#include "ui/panels/devices/device_picker.h"
#include "ui/widgets/widgets.h"

#include <QFormLayout>
#include <QPushButton>
#include <QToolButton>

namespace ocellus::panels {
namespace {

/// Adds a button that shows the number of OpenCL extensions and expands to list them.
void addExtensions(QFormLayout& form, const opencl::DeviceInfo& device)
{
    auto* expand = new QToolButton;
    expand->setText(DeviceCard::tr("Show %1").arg(device.extensions.size()));
    expand->setAccessibleName(DeviceCard::tr("Extensions"));
    expand->setCheckable(true);
    QLabel* list =
        widgets::makeWrappedLabel(model::toQt(devices::asLines(device.extensions)).trimmed(), widgets::Role::Dim);
    list->setTextInteractionFlags(Qt::TextSelectableByMouse);
    form.addRow(widgets::makeLabel(expand->accessibleName(), widgets::Role::Dim), expand);
    form.addRow(list);
    form.setRowVisible(list, false);
    QObject::connect(expand, &QToolButton::toggled, list, [&form, list](bool on) { form.setRowVisible(list, on); });
}

} // namespace

DeviceCard::DeviceCard(controllers::DeviceController& devices, opencl::DeviceInfo device)
    : device_(std::move(device)), bandwidth_(widgets::makeLabel()), launch_(widgets::makeLabel()),
      testStatus_(widgets::makeWrappedLabel()), measure_(new QPushButton(tr("Measure"))),
      test_(new QPushButton(tr("Self-test")))
{
    widgets::setRole(*this, widgets::Role::Card);
    auto* form = new QFormLayout(this);
    form->addRow(widgets::makeWrappedLabel(labelOf(device_), widgets::Role::Heading));
    const auto add = [&](const QString& name, QWidget* value) {
        form->addRow(widgets::makeLabel(name, widgets::Role::Dim), value);
    };
    for (const auto& [name, value] : {std::pair(tr("Platform"), device_.platform),
                                      {tr("Driver"), device_.driver},
                                      {tr("Compute units"), std::to_string(device_.computeUnits)},
                                      {tr("Memory"), formatBytes(device_.memory)},
                                      {tr("Max allocation"), formatBytes(device_.maxAllocation)},
                                      {tr("Local memory"), formatBytes(device_.localMemory)},
                                      {tr("Constant memory"), formatBytes(device_.constantMemory)},
                                      {tr("Max work-group size"), std::to_string(device_.maxGroupSize)}})
        add(name, widgets::makeWrappedLabel(model::toQt(value)));
    add(tr("Bandwidth"), bandwidth_);
    add(tr("Launch"), launch_);
    addExtensions(*form, device_);
    form->addRow(testStatus_);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(measure_);
    buttons->addWidget(test_);
    auto* use = new QPushButton;
    form->addRow(buttons);
    form->addRow(use);
    const auto showUse = [this, use, &devices] {
        const std::vector<opencl::DeviceInfo> used = devices.devicesInUse();
        const bool isUsed = std::ranges::count(used, device_.index, &opencl::DeviceInfo::index) > 0;
        use->setEnabled(!isUsed || used.size() > 1);
        use->setText(use->isEnabled() ? tr("Use this device") : tr("In use"));
        if (isUsed && used.size() > 1)
            use->setText(tr("Use only this device"));
    };
    connect(&devices, &controllers::DeviceController::devicesChanged, this, showUse);
    connect(use, &QPushButton::clicked, this, [this, &devices] { devices.useDevice(device_.index); });
    connect(measure_, &QPushButton::clicked, this, [this] { runCheck(Action::Measure); });
    connect(test_, &QPushButton::clicked, this, [this] { runCheck(Action::TestAndMeasure); });
    showUse();
    showCachedResults();
    if (const std::string reason = opencl::unsupportedReasonOf(device_); !reason.empty()) {
        widgets::setRole(*testStatus_, widgets::Role::Problem);
        testStatus_->setText(tr("It cannot be used: %1").arg(model::toQt(reason)));
        for (QPushButton* button : {measure_, test_, use})
            button->hide();
    }
}

void DeviceCard::showCachedResults()
{
    const std::optional<devices::DeviceSpeed> speed = devices::cachedSpeedOf(device_);
    bandwidth_->setText(speed ? tr("%L1 GB/s").arg(qRound(speed->bytesPerSecond / 1e9)) : tr("Not measured"));
    launch_->setText(speed ? widgets::describeDuration(1000 * speed->launchSeconds) : tr("Not measured"));

    const std::vector<devices::FamilyResult> results = devices::lastSelfTestOf(device_);
    QStringList failures;
    for (const devices::FamilyResult& result : results) {
        if (!result.fault.empty())
            failures << tr("Failed in %1").arg(model::toQt(result.describe()));
    }
    widgets::setRole(*testStatus_, failures.isEmpty() ? widgets::Role::Dim : widgets::Role::Problem);
    testStatus_->setText(results.empty() ? tr("The self-test has not been run.")
                                         : tr("All %1 families of kernels passed.").arg(results.size()));
    if (!failures.isEmpty())
        testStatus_->setText(failures.join('\n'));
}

void DeviceCard::runCheck(Action action)
{
    measure_->setEnabled(false);
    test_->setEnabled(false);
    widgets::setRole(*testStatus_, widgets::Role::Dim);
    testStatus_->setText(action == Action::Measure ? tr("Measuring…") : tr("Testing…"));
    thread_ = std::jthread([this, action](const std::stop_token& stop) {
        std::size_t done = 0;
        const auto report = [&](const devices::FamilyResult& /*result*/) {
            model::postTo(this, [this, count = ++done] {
                testStatus_->setText(tr("Tested %1 of %2 families…").arg(count).arg(devices::countFamilies()));
            });
        };
        QString failure;
        try {
            if (action == Action::Measure || devices::runSelfTest(device_, report, stop))
                devices::measureSpeed(device_, stop);
        } catch (const Error& error) {
            failure = tr("It could not be measured: %1").arg(error.what());
        }
        model::postTo(this, [this, failure] {
            showCachedResults();
            if (!failure.isEmpty()) {
                widgets::setRole(*testStatus_, widgets::Role::Problem);
                testStatus_->setText(testStatus_->text() + '\n' + failure);
            }
            measure_->setEnabled(true);
            test_->setEnabled(true);
        });
    });
}

} // namespace ocellus::panels
