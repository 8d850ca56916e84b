#include "engine/io/camera/camera_stream.h"
#include "engine/io/camera/webcam.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

class WebcamTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void captureDeviceGivesStampedFrames()
    {
        // FFmpeg's generator stands in for a webcam. It leaves out its sixth frame.
        io::CameraStream stream(
            "camera:w",
            io::openCaptureDevice("lavfi", {"color=c=red:s=64x48:r=20:d=0.5,format=yuyv422,select='n-5'", "Generator"}),
            {});
        // In FFmpeg 7, the generator passes frames by reference, and states their rate.
        const std::string state = stream.state().describe();
        QVERIFY2(state == "64×48 yuyv422" || state == "64×48 wrapped_avframe, 20 frames a second", state.c_str());
        VERIFY_CONTAINS(errorOf([&] { stream.configure({.gain = 2}); }), "v4l2-ctl");
        const auto queue = std::make_shared<io::FrameQueue>(10s);
        stream.feed(queue);
        stream.start({});
        io::CameraFrame last;
        while (const std::optional<io::CameraFrame> frame = queue->pop())
            last = *frame;
        QVERIFY(queue->counts().taken == 9 && queue->counts().lost == 1 && last.time == 450ms);
        QVERIFY(last.raw.samples.at(9, 9, 0) > 250 && last.raw.samples.at(9, 9, 1) < 5);
        VERIFY_CONTAINS(stream.failure().value().what(), "unplugged");
    }
};

OCELLUS_SUITE(webcam, WebcamTest);

} // namespace
} // namespace ocellus::test

#include "webcam_test.moc"
