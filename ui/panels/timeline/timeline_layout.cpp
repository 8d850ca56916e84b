#include "ui/panels/timeline/timeline_layout.h"

#include "ui/model/qt_support.h"

#include <cmath>
#include <set>

namespace ocellus::panels {

Clock::duration scaled(Clock::duration duration, double factor)
{
    return std::chrono::duration_cast<Clock::duration>(duration * factor);
}

double TimelineLayout::TrackGroup::weight() const
{
    return kind == Kind::Spans ? std::max(1.0, static_cast<double>(tracks.size())) : 1;
}

QRectF TimelineLayout::TrackGroup::rowOf(std::size_t track) const
{
    const double step = (area.height() + 1) / static_cast<double>(std::max<std::size_t>(tracks.size(), 1));
    const double top = std::round(static_cast<double>(track) * step);
    return {area.left(), area.top() + top, area.width(),
            std::max(std::round(static_cast<double>(track + 1) * step) - top - 1, 1.0)};
}

TimelineLayout::TimelineLayout(const SpanStore& store, QSizeF size, io::TimeRange range)
    : store_(store),
      plot_(labelWidth, 0, std::max(size.width() - labelWidth - summaryWidth, 1.0), size.height() - axisHeight),
      range_(range)
{
    std::set<std::string> devices;
    for (const auto& [key, track] : store.tracks()) {
        if (isDeviceLane(key.lane) && !track.entries().empty())
            devices.insert(key.device);
    }
    addLane(Lane::Decode);
    for (const std::string& device : devices.empty() ? std::set{std::string()} : devices)
        addDevice(device, devices.size() > 1);
    addLane(Lane::Encode);
    addLane(Lane::Compile);

    // Give each group room for its label, and divide the remaining height by number of threads.
    const auto count = static_cast<double>(groups_.size());
    const double labelHeight = std::min(minGroupHeight, plot_.height() / count);
    double weights = 0;
    for (const TrackGroup& group : groups_)
        weights += group.weight();
    const double unit = (plot_.height() - count * labelHeight) / weights;
    double top = 0;
    for (TrackGroup& group : groups_) {
        const double bottom = top + labelHeight + unit * group.weight();
        group.area = {plot_.left(), std::round(top), plot_.width(), std::round(bottom) - std::round(top) - 2};
        top = bottom;
    }
}

void TimelineLayout::addLane(Lane lane, const std::string& device)
{
    const std::array labels{tr("Decode"), tr("Upload"), tr("Compute"), tr("Download"), tr("Encode"), tr("Compile")};
    TrackGroup& group = groups_.emplace_back(TrackGroup::Kind::Spans, labels.at(static_cast<std::size_t>(lane)), lane);
    for (const auto& [key, track] : store_.tracks()) {
        if (key.lane == lane && key.device == device)
            group.tracks.push_back(&track);
    }
}

void TimelineLayout::addDevice(const std::string& device, bool isNamed)
{
    if (isNamed)
        groups_.push_back({TrackGroup::Kind::Heading, model::toQt(device)});
    TrackGroup memory{TrackGroup::Kind::MemoryGraph, tr("Memory")};
    for (const Lane lane : {Lane::Upload, Lane::Compute, Lane::Download}) {
        addLane(lane, device);
        std::ranges::copy(groups_.back().tracks, std::back_inserter(memory.tracks));
    }
    groups_.push_back(memory);
}

double TimelineLayout::xOf(Clock::time_point time) const
{
    return plot_.left() + plot_.width() * inMilliseconds(time - range_.start) / inMilliseconds(range_.length());
}

Clock::time_point TimelineLayout::timeAt(double x) const
{
    return range_.start + scaled(range_.length(), (x - plot_.left()) / plot_.width());
}

QRectF TimelineLayout::barOf(const Span& span, const io::SpanBatch& batch) const
{
    const SpanTrack* track = &trackOf(span, batch);
    for (const TrackGroup& group : groups_) {
        if (const auto found = std::ranges::find(group.tracks, track);
            group.kind == TrackGroup::Kind::Spans && found != group.tracks.end()) {
            const QRectF row = group.rowOf(found - group.tracks.begin());
            return {xOf(span.start), row.top(), std::max(xOf(span.end) - xOf(span.start), 1.0), row.height()};
        }
    }
    return {};
}

const TimelineLayout::TrackGroup* TimelineLayout::groupAt(double y) const
{
    const auto group = std::ranges::find_if(groups_, [y](const TrackGroup& any) { return y < any.area.bottom() + 2; });
    return group == groups_.end() ? nullptr : &*group;
}

const SpanTrack::Entry* TimelineLayout::entryAt(QPointF position) const
{
    const TrackGroup* group = groupAt(position.y());
    if (!group || group->kind != TrackGroup::Kind::Spans || !plot_.contains(position))
        return nullptr;
    constexpr double tolerance = 3;
    for (std::size_t row = 0; row < group->tracks.size(); ++row) {
        if (position.y() <= group->rowOf(row).bottom() || row + 1 == group->tracks.size())
            return group->tracks[row]->nearestIn({timeAt(position.x() - tolerance), timeAt(position.x() + tolerance)});
    }
    return nullptr;
}

std::size_t allocatedBytesAt(const TimelineLayout::TrackGroup& group, Clock::time_point time)
{
    const SpanTrack::Entry* latest = nullptr;
    for (const SpanTrack* track : group.tracks) {
        const auto next = track->firstStartingAfter(time);
        if (next != track->entries().begin() && (!latest || std::prev(next)->start > latest->start))
            latest = &*std::prev(next);
    }
    return latest ? latest->span->heldBytes : 0;
}

} // namespace ocellus::panels
