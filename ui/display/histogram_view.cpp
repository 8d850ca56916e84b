#include "ui/display/histogram_view.h"

#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus {
namespace {

constexpr double rampHeight = 8;
constexpr double knobRadius = 6;

} // namespace

HistogramView::HistogramView()
{
    setAccessibleName(tr("Histogram"));
    setToolTip(tr("Drag the black point or the white point. The values themselves do not change."));
    setFixedHeight(92);
    setCursor(Qt::SplitHCursor);
}

void HistogramView::present(std::shared_ptr<const Pyramid> image, const DisplayMapping& displayMapping)
{
    image_ = std::move(image);
    displayMapping_ = displayMapping;
    if (!dragged_)
        recount();
    update();
}

void HistogramView::recount()
{
    counts_.clear();
    if (!image_)
        return;
    // With room beyond the bulk of the values to drag into, where there are any.
    const auto& [sample, naturalRange, stretchedRange, isSigned] = image_->intensityStats;
    const float room = (stretchedRange.white - stretchedRange.black) / 2;
    const auto [min, max] = sample.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(sample);
    axis_ = {std::min({naturalRange.black, displayMapping_.range.black, std::max(min, stretchedRange.black - room)}),
             std::max({naturalRange.white, displayMapping_.range.white, std::min(max, stretchedRange.white + room)})};

    // Each bin holds as many whole numbers as the next, or the bars would make a comb.
    constexpr float maxBins = 128;
    const bool isInteger = image_->levels.front().type() != SampleType::Float32;
    const float length = axis_.white - axis_.black;
    const float step = isInteger ? std::ceil(length / maxBins) : length / maxBins;
    if (!std::isnormal(step))
        return;
    counts_.resize(static_cast<std::size_t>(std::ceil(length / step)));
    for (const float value : sample) {
        if (value >= axis_.black && value <= axis_.white)
            ++counts_[std::min(static_cast<std::size_t>((value - axis_.black) / step), counts_.size() - 1)];
    }
}

QRectF HistogramView::plot() const
{
    return QRectF(rect()).adjusted(knobRadius + 1, 0, -knobRadius - 1, -rampHeight - knobRadius);
}

double HistogramView::xOf(float value) const
{
    return plot().left() + plot().width() * (double{value} - axis_.black) / (double{axis_.white} - axis_.black);
}

void HistogramView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF area = plot();
    painter.fillRect(area, colours().field);
    if (counts_.empty())
        return;

    // By the square root, so that a background's peak does not flatten the rest.
    const double highest = std::sqrt(std::max(std::ranges::max(counts_), 1));
    const double step = area.width() / static_cast<double>(counts_.size());
    for (int bin = 0; bin < std::ssize(counts_); ++bin) {
        const double height = (area.height() - 4) * std::sqrt(counts_[bin]) / highest;
        painter.fillRect(QRectF(area.left() + bin * step, area.bottom() - height, step, height), colours().dim);
    }
    paintPoints(painter);
}

void HistogramView::paintPoints(QPainter& painter) const
{
    const QRectF area = plot();
    const double black = xOf(displayMapping_.range.black);
    const double white = xOf(displayMapping_.range.white);
    const std::array<QRgb, 256>& palette = paletteOf(displayMapping_.colours);
    QLinearGradient ramp(black, 0, white, 0);
    for (int level = 0; level < std::ssize(palette); level += 15)
        ramp.setColorAt(level / 255.0, palette.at(level));
    const QRectF strip(area.left(), area.bottom() + 2, area.width(), rampHeight);
    painter.fillRect(strip, ramp);

    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [x, colour] : {std::pair(black, palette.front()), std::pair(white, palette.back())}) {
        painter.setPen(QPen(colours().accent, 1.5));
        painter.setBrush(QColor(colour));
        painter.drawLine(QLineF(x, area.top(), x, strip.top()));
        painter.drawEllipse(QPointF(x, strip.center().y()), knobRadius, knobRadius);
    }
}

void HistogramView::mousePressEvent(QMouseEvent* event)
{
    if (counts_.empty())
        return;
    const double middle = (xOf(displayMapping_.range.black) + xOf(displayMapping_.range.white)) / 2;
    dragged_ = event->position().x() < middle ? &DisplayRange::black : &DisplayRange::white;
    Q_EMIT grabbed();
    mouseMoveEvent(event);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event)
{
    if (!dragged_)
        return;
    // To a round number that is as fine as a hand can set.
    const double grain = std::pow(10, std::floor(std::log10((double{axis_.white} - axis_.black) / 200)));
    const double share = std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0);
    DisplayRange range = displayMapping_.range;
    std::invoke(dragged_, range) =
        static_cast<float>(grain * std::round(std::lerp(double{axis_.black}, double{axis_.white}, share) / grain));
    if (range.black < range.white)
        Q_EMIT rangeDragged(range);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (std::exchange(dragged_, nullptr))
        Q_EMIT released();
}

} // namespace ocellus
