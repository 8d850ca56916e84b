#include "ui/controllers/camera_controller.h"

#include "engine/platform/files.h"
#include "ui/model/qt_support.h"

#include <QFile>

namespace ocellus::controllers {
namespace {

class KeptFrame : public FrameSource {
public:
    explicit KeptFrame(Frame frame) : frame_(std::move(frame)) {}

    int frameCount() const override { return 1; }

    Frame read(int /*index*/, const Allocator& allocate) override
    {
        Frame copy = frame_;
        copy.image = frame_.image.clone(allocate);
        return copy;
    }

private:
    Frame frame_;
};

} // namespace

CameraController::CameraController(model::Workspace& workspace) : workspace_(workspace)
{
    connect(&workspace, &model::Workspace::cameraChosen, this, &CameraController::start);
    connect(&workspace, &model::Workspace::sourcesChanged, this, &CameraController::closeIfUnused);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &CameraController::closeIfUnused);
}

bool CameraController::isCurrent() const
{
    return state_ != State::Closed && workspace_.currentSource() && workspace_.currentSource()->id() == sourceId_;
}

std::function<void(std::function<void()>)> CameraController::whileOpen()
{
    return [this, opening = opening_](std::function<void()> action) {
        model::postTo(this, [this, opening, action = std::move(action)] {
            if (opening == opening_)
                action();
        });
    };
}

void CameraController::start()
{
    const model::Source* source = workspace_.currentSource();
    if (!source || !source->isCamera() || (isCurrent() && state_ != State::Paused))
        return;
    if (isCurrent()) {
        goLive();
    } else if (recorder_) {
        Q_EMIT workspace_.errorOccurred(tr("Another camera is being recorded. Stop that recording first."));
    } else {
        open(*source);
    }
}

void CameraController::goLive()
{
    state_ = State::Live;
    Q_EMIT restarted();
    Q_EMIT changed();
}

void CameraController::open(const model::Source& source)
{
    close();
    state_ = State::Opening;
    sourceId_ = source.id();
    Q_EMIT changed();
    worker_.post([this, report = whileOpen(), input = source.input().path] {
        const auto onFailure = [this, report](const Error& error) { report([this, error] { fail(error); }); };
        const auto onWarning = [this, report](const std::string& text) {
            report([this, text] { Q_EMIT workspace_.infoMessage(model::toQt(text)); });
        };
        try {
            const auto stream = std::make_shared<io::CameraStream>(input, io::CameraSettings());
            stream->start({onFailure, onWarning});
            const Image blank = Image::zeros(stream->state().format);
            report([this, stream, blank, input] {
                stream_ = stream;
                camera_ = stream->state();
                keepFrame({.image = blank, .source = input});
                goLive();
            });
        } catch (...) {
            onFailure(currentError());
        }
    });
}

void CameraController::pause()
{
    if (state_ != State::Live)
        return;
    state_ = State::Paused;
    Q_EMIT changed();
}

void CameraController::close()
{
    stopRecording();
    ++opening_;
    state_ = State::Closed;
    worker_.post([closed = std::move(stream_)] {});
}

void CameraController::closeIfUnused()
{
    if (state_ != State::Closed && (workspace_.rowOf(sourceId_) < 0 || (!isCurrent() && !recorder_)))
        close();
    Q_EMIT changed();
}

void CameraController::fail(const Error& error)
{
    close();
    Q_EMIT changed();
    Q_EMIT workspace_.errorOccurred(error.what());
}

void CameraController::configure(const io::CameraSettings& settings)
{
    if (!stream_)
        return;
    worker_.post([this, report = whileOpen(), stream = stream_, settings] {
        QString refusal;
        try {
            stream->configure(settings);
        } catch (...) {
            refusal = currentError().what();
        }
        report([this, refusal, state = stream->state()] {
            camera_ = state;
            Q_EMIT workspace_.errorOccurred(refusal); // If it is empty, that clears an earlier refusal.
            goLive();
        });
    });
}

std::shared_ptr<io::CameraSource> CameraController::subscribe(io::Seconds buffer) const
{
    auto source = std::make_shared<io::CameraSource>(stream_->input(), camera_.settings.rate, buffer);
    stream_->feed(source->queue());
    return source;
}

void CameraController::keepFrame(Frame frame)
{
    // Each gets a page of its own, so that a manual correction does not carry over to another.
    const std::string input = frame.source;
    frame = {.image = frame.image, .source = input, .time = frame.time};
    frame.origin = {.sequence = input, .page = keptFrames_++, .file = input};
    workspace_.setCameraFrames(sourceId_, std::make_shared<io::Inputs>(input, std::make_shared<KeptFrame>(frame)));
}

void CameraController::startRecording(const std::string& path)
{
    if (!stream_ || recorder_)
        return;
    try {
        if (platform::extensionOf(path) == io::CameraRecorder::extension)
            QFile::remove(model::toQt(path));
        recorder_ = std::make_shared<io::CameraRecorder>(
            path, [this, report = whileOpen()](const Error& /*error*/) { report([this] { stopRecording(); }); });
        stream_->feed(recorder_->queue());
    } catch (const Error& error) {
        Q_EMIT workspace_.errorOccurred(error.what());
    }
    Q_EMIT changed();
}

void CameraController::stopRecording()
{
    if (!recorder_)
        return;
    recorder_->queue()->close();
    worker_.post([this, recorder = std::move(recorder_)] {
        const std::optional<Error> failure = recorder->finish();
        const io::FrameCounts counts = recorder->counts();
        const std::string text =
            (failure ? std::string(failure->what()) + ". " : "") + io::describeRecording(*recorder);
        model::postTo(this, [this, path = counts.taken > 0 ? recorder->path() : "", text,
                             isWhole = !failure && counts.dropped() == 0] {
            closeIfUnused();
            Q_EMIT recordingEnded(model::toQt(path), model::toQt(text), isWhole);
        });
    });
}

} // namespace ocellus::controllers
