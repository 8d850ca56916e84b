#include "ui/panels/camera/camera_bar.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/notice.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QPushButton>

#include <cmath>

namespace ocellus::panels {

using CameraActivity = controllers::CameraController::State;

CameraBar::CameraBar(model::Workspace& workspace, controllers::CameraController& cameras,
                     const controllers::LivePreview& live, widgets::Notice& notice)
    : workspace_(workspace), cameras_(cameras), live_(live), settings_(new QWidget),
      settingsRow_(new QHBoxLayout(settings_)),
      exposure_(addField(tr("Exposure"), tr("A time with its unit, such as 250 µs or 2 ms"), 7,
                         [](auto& request, const auto& text) { request.exposure = io::parseExposure(text); })),
      gain_(addField(tr("Gain"), tr("In the camera's own unit, which is usually dB"), 4,
                     [](auto& request, const auto& text) { request.gain = io::parseGain(text); })),
      rate_(addField(tr("Rate"), tr("Frames per second"), 5,
                     [](auto& request, const auto& text) { request.rate = analysis::parseFrameRate(text); })),
      region_(addField(tr("Region"), tr("The part of the sensor to read out: X,Y,W,H"), 13,
                       [](auto& request, const auto& text) { request.region = io::parseSensorRegion(text); })),
      format_(new QComboBox), playButton_(new QPushButton), recordButton_(new QPushButton), record_(new QAction(this)),
      counts_(new widgets::ElidedLabel), recorded_(widgets::makeLabel({}, widgets::Role::Problem))
{
    addSetting({}, format_, 0);
    format_->setAccessibleName(tr("Pixel format"));
    format_->setToolTip(tr("Pixel format"));
    format_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    settingsRow_->addStretch(1);
    settingsRow_->setContentsMargins({});
    settingsRow_->setSpacing(6);
    counts_->setAccessibleName(tr("Frame counts"));
    record_->setShortcut(Qt::CTRL | Qt::ALT | Qt::Key_R);
    playButton_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 56);

    auto* controls = new QHBoxLayout;
    controls->setSpacing(6);
    controls->addWidget(playButton_);
    controls->addWidget(recordButton_);
    controls->addSpacing(4);
    controls->addWidget(recorded_);
    controls->addWidget(counts_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 8);
    layout->setSpacing(8);
    layout->addWidget(settings_);
    layout->addLayout(controls);

    connect(format_, &QComboBox::textActivated, this,
            [this](const QString& name) { cameras_.configure({.pixelFormat = name.toStdString()}); });
    connect(playButton_, &QPushButton::clicked, &cameras, &controllers::CameraController::toggle);
    connect(recordButton_, &QPushButton::clicked, record_, &QAction::trigger);
    connect(record_, &QAction::triggered, this, &CameraBar::toggleRecording);
    connect(&cameras, &controllers::CameraController::changed, this, &CameraBar::refresh);
    connect(&countsTimer_, &QTimer::timeout, this, &CameraBar::showCounts);
    reportRecordingsIn(notice);
    refresh();
}

void CameraBar::addSetting(const QString& label, QWidget* control, int stretch)
{
    if (settingsRow_->count() > 0)
        settingsRow_->addSpacing(6);
    if (!label.isEmpty())
        settingsRow_->addWidget(widgets::makeLabel(label));
    settingsRow_->addWidget(control, stretch);
    control->setAccessibleName(label);
}

QLineEdit* CameraBar::addField(const QString& label, const QString& help, int characters,
                               const std::function<void(io::CameraSettings&, const std::string&)>& parse)
{
    constexpr int padding = 16;
    auto* field = new QLineEdit;
    const int digit = fontMetrics().horizontalAdvance('0');
    field->setToolTip(help);
    field->setAcceptDrops(false);
    field->setMinimumWidth(characters * digit * 3 / 4 + padding);
    field->setMaximumWidth((characters + 3) * digit + padding);
    addSetting(label, field, 100 * characters);
    connect(field, &QLineEdit::editingFinished, this, [=, this] {
        if (!field->isModified())
            return;
        field->setModified(false);
        try {
            io::CameraSettings request;
            parse(request, field->text().toStdString());
            cameras_.configure(request);
        } catch (const Error& error) {
            Q_EMIT workspace_.errorOccurred(QString("%1: %2").arg(label, error.what()));
            showSettings();
        }
    });
    return field;
}

void CameraBar::reportRecordingsIn(widgets::Notice& notice)
{
    QPushButton* open = notice.addButton(tr("Open the recording"));
    const auto latest = std::make_shared<QString>();
    connect(&cameras_, &controllers::CameraController::recordingEnded, &notice,
            [=, &notice](const QString& path, const QString& message, bool isWhole) {
                *latest = path;
                open->setVisible(!path.isEmpty());
                notice.showMessage(message, isWhole ? widgets::Role::Notice : widgets::Role::Alert);
            });
    connect(open, &QPushButton::clicked, this, [this, latest, &notice] {
        notice.showMessage({});
        workspace_.open({*latest});
    });
}

void CameraBar::toggleRecording()
{
    if (cameras_.recorder()) {
        cameras_.stopRecording();
        refresh();
        return;
    }
    const QString name = QDateTime::currentDateTime().toString("'recording-'yyyyMMdd-HHmmss'.nut'");
    if (const QString path = widgets::askForSavePath(this, tr("Record the camera"), name, tr("Recordings (*.nut)"));
        !path.isEmpty())
        cameras_.startRecording(path.toStdString());
}

void CameraBar::refresh()
{
    const bool isCamera = workspace_.currentSource() && workspace_.currentSource()->isCamera();
    const bool isOpen = cameras_.isCurrent() && cameras_.state() != CameraActivity::Opening;
    const bool isRecording = cameras_.recorder() != nullptr;
    setVisible(isCamera || isRecording);
    settings_->setVisible(isCamera);
    settings_->setEnabled(isOpen);
    playButton_->setVisible(isCamera);
    playButton_->setEnabled(isOpen || !cameras_.isCurrent());
    playButton_->setText(cameras_.isLive() ? tr("Pause") : tr("Start"));
    playButton_->setIcon(widgets::lineIcon(cameras_.isLive() ? "pause" : "play"));
    record_->setEnabled(isOpen || isRecording);
    record_->setText(isRecording ? tr("Stop re&cording") : tr("Re&cord the camera…"));
    recordButton_->setEnabled(record_->isEnabled());
    recordButton_->setText(isRecording ? tr("Stop recording") : tr("Record…"));
    recordButton_->setIcon(widgets::lineIcon(isRecording ? "stop" : "record"));
    recorded_->setVisible(isRecording);
    cameras_.state() == CameraActivity::Closed ? countsTimer_.stop() : countsTimer_.start(250);
    showSettings();
    showCounts();
}

void CameraBar::showSettings()
{
    const bool isOpen = cameras_.isCurrent() && cameras_.state() != CameraActivity::Opening;
    const io::CameraState camera = isOpen ? cameras_.camera() : io::CameraState();
    const auto& [exposure, gain, rate, region, pixelFormat] = camera.settings;
    const auto show = [](QLineEdit& field, const auto& value, auto format) {
        field.setEnabled(value.has_value());
        if (!field.isModified())
            field.setText(value ? model::toQt(format(*value)) : QString());
    };
    const auto formatNumber = [](double number) { return fmt::format("{:.5g}", number); };
    show(*exposure_, exposure, io::formatExposure);
    show(*gain_, gain, formatNumber);
    show(*rate_, rate, formatNumber);
    show(*region_, region, io::formatSensorRegion);
    format_->clear();
    for (const std::string& name :
         camera.pixelFormats.empty() && pixelFormat ? std::vector{*pixelFormat} : camera.pixelFormats)
        format_->addItem(model::toQt(name));
    format_->setCurrentText(model::toQt(pixelFormat.value_or("")));

    // One recording has one frame size and one pixel format.
    region_->setEnabled(region && !cameras_.recorder());
    format_->setEnabled(format_->count() > 1 && !cameras_.recorder());
}

void CameraBar::showCounts()
{
    const auto droppedOf = [](const io::FrameCounts& counts) {
        return counts.dropped() == 0 ? tr("none dropped") : tr("%L1 dropped").arg(counts.dropped());
    };
    if (const io::CameraRecorder* recorder = cameras_.recorder()) {
        const io::FrameCounts counts = recorder->counts();
        recorded_->setText(tr("● %L1 recorded").arg(counts.taken) +
                           (counts.dropped() > 0 ? ", " + droppedOf(counts) : QString()));
    }
    const auto& [counts, rate, delay] = live_.status();
    QStringList parts;
    if (!cameras_.isCurrent())
        parts << (cameras_.recorder() ? QString() : tr("The camera is off"));
    else if (cameras_.state() == CameraActivity::Opening)
        parts << tr("Connecting…");
    else if (cameras_.isLive() && counts.taken == 0)
        parts << tr("Waiting for a frame…");
    else
        parts << tr("%L1 measured, %2").arg(counts.taken).arg(droppedOf(counts));
    if (cameras_.isLive() && counts.taken > 0) {
        // A long exposure or a trigger can hold a camera below the rate that is set.
        if (std::abs(rate - cameras_.camera().settings.rate.value_or(0)) > 0.01 * rate)
            parts << tr("camera at %L1 fps").arg(rate, 0, 'f', 1);
        parts << tr("delay %L1 ms").arg(delay.count(), 0, 'f', 0);
    }
    counts_->setFullText(parts.join("  ·  "));
    const bool hasDrops = cameras_.isCurrent() && counts.dropped() > 0;
    if (hasDrops)
        counts_->setToolTip(model::toQt(counts.describeDropped("the pipeline")));
    widgets::setRole(*counts_, hasDrops ? widgets::Role::Problem : widgets::Role::Dim);
}

} // namespace ocellus::panels
