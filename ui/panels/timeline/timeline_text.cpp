#include "ui/panels/timeline/timeline_text.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/widgets.h"

namespace ocellus::panels {
namespace {

struct TimelineText {
    Q_DECLARE_TR_FUNCTIONS(Timeline)
};

QString describeExtent(const std::array<int, 3>& extent)
{
    QString text = QString::number(extent[0]);
    for (const int length : std::span(extent).subspan(1, extent[2] > 1 ? 2 : int{extent[1] > 1}))
        text += QString("×%1").arg(length);
    return text;
}

} // namespace

QString describe(const Span& span, Clock::time_point origin)
{
    const double milliseconds = inMilliseconds(span.duration());
    if (span.lane == Lane::Compile)
        return TimelineText::tr("%1\nCompiled, or loaded from the cache, in %2")
            .arg(model::toQt(span.name), widgets::describeDuration(milliseconds));

    QStringList lines{TimelineText::tr("%1, frame %2").arg(model::toQt(span.name), QString::number(span.frame)),
                      widgets::describeDuration(milliseconds)};
    if (span.step >= 0)
        lines.front() += TimelineText::tr(", step %1").arg(span.step + 1);
    if (span.bytes > 0 && milliseconds > 0) {
        const double gigabytesPerSecond = static_cast<double>(span.bytes) / milliseconds / 1e6;
        lines.back() += TimelineText::tr(" for %1, %2 GB/s")
                            .arg(model::toQt(formatBytes(span.bytes)))
                            .arg(gigabytesPerSecond, 0, 'g', 3);
    }
    if (span.items[0] > 0)
        lines.back() += TimelineText::tr(" for %1 work-items in groups of %2")
                            .arg(describeExtent(span.items), describeExtent(span.group));

    const auto addTime = [&](const QString& line, Clock::time_point time) {
        lines << line.arg(inMilliseconds(time - origin), 0, 'f', 3);
    };
    if (isDeviceLane(span.lane) && !span.estimated) {
        addTime(TimelineText::tr("Queued at %L1 ms"), span.start - span.sinceQueued);
        addTime(TimelineText::tr("Submitted at %L1 ms"), span.start - span.sinceSubmitted);
    }
    addTime(TimelineText::tr("Started at %L1 ms"), span.start);
    addTime(TimelineText::tr("Ended at %L1 ms"), span.end);
    if (span.estimated)
        lines << TimelineText::tr("Timed on the host: this driver gives no usable timestamps");
    return lines.join('\n');
}

QString describe(const io::Diagnosis& diagnosis, const QString& deviceNoun)
{
    const std::array limits{TimelineText::tr("Decoding limits this run"), TimelineText::tr("Uploading limits this run"),
                            TimelineText::tr("Computing limits this run"),
                            TimelineText::tr("Downloading limits this run"),
                            TimelineText::tr("Drawing and writing the results limit this run")};
    const std::array longest{TimelineText::tr("decoding takes longest"), TimelineText::tr("uploading takes longest"),
                             TimelineText::tr("computing takes longest"), TimelineText::tr("downloading takes longest"),
                             TimelineText::tr("drawing and writing the results take longest")};
    const auto bottleneck = static_cast<std::size_t>(diagnosis.bottleneck);
    const int busy = qRound(100 * diagnosis.computeFraction);
    QString sentence;
    if (diagnosis.isMostlyIdle)
        sentence = TimelineText::tr("There is time to spare between frames; %1").arg(longest.at(bottleneck));
    else if (diagnosis.bottleneck == Lane::Compute)
        sentence =
            TimelineText::tr("%1: the %2 is busy %3% of the time").arg(limits.at(bottleneck), deviceNoun).arg(busy);
    else if (isDeviceLane(diagnosis.bottleneck))
        sentence = TimelineText::tr("%1: the %2 computes only %3% of the time")
                       .arg(limits.at(bottleneck), deviceNoun)
                       .arg(busy);
    else
        sentence = TimelineText::tr("%1: the %2 is idle %3% of the time")
                       .arg(limits.at(bottleneck), deviceNoun)
                       .arg(100 - busy);

    switch (diagnosis.overlap) {
    case io::Diagnosis::Overlap::Some:
        return TimelineText::tr("%1, and %2% of copying overlaps compute.")
            .arg(sentence)
            .arg(qRound(100 * diagnosis.overlapFraction));
    case io::Diagnosis::Overlap::Never:
        return TimelineText::tr("%1, and this device does not overlap copies with compute.").arg(sentence);
    case io::Diagnosis::Overlap::Unknown:
        return TimelineText::tr("%1, as far as the host can tell: this driver gives no usable times.").arg(sentence);
    default:
        return TimelineText::tr("%1, and there was nothing to overlap.").arg(sentence);
    }
}

} // namespace ocellus::panels
