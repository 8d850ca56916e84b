#include "ui/panels/display/histogram_view.h"

#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus::panels {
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

void HistogramView::setImage(std::shared_ptr<const controllers::Pyramid> image,
                             const render::DisplayMapping& displayMapping)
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
    // Extend the axis past the bulk of the values, as far as there is data, to leave room for dragging.
    const auto& [sample, naturalRange, stretchedRange, isSigned, channels, stretchedChannels] = image_->intensityStats;
    const float margin = (stretchedRange.white - stretchedRange.black) / 2;
    const auto [min, max] = sample.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(sample);
    axis_ = {std::min({naturalRange.black, displayMapping_.range.black, std::max(min, stretchedRange.black - margin)}),
             std::max({naturalRange.white, displayMapping_.range.white, std::min(max, stretchedRange.white + margin)})};

    // Integer images need an integer bin width, or the bars would alias into a comb.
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
    painter.fillRect(area, widgets::colours().field);
    if (counts_.empty())
        return;

    // A square-root scale keeps the background peak from flattening the other bars.
    const double highest = std::sqrt(std::max(std::ranges::max(counts_), 1));
    const double step = area.width() / static_cast<double>(counts_.size());
    for (int bin = 0; bin < std::ssize(counts_); ++bin) {
        const double height = (area.height() - 4) * std::sqrt(counts_[bin]) / highest;
        painter.fillRect(QRectF(area.left() + bin * step, area.bottom() - height, step, height),
                         widgets::colours().dim);
    }
    paintHandles(painter);
}

void HistogramView::paintHandles(QPainter& painter) const
{
    const QRectF area = plot();
    const double black = xOf(displayMapping_.range.black);
    const double white = xOf(displayMapping_.range.white);
    const std::array<QRgb, 256>& palette = render::paletteOf(displayMapping_.colours);
    QLinearGradient ramp(black, 0, white, 0);
    for (int level = 0; level < std::ssize(palette); level += 15)
        ramp.setColorAt(level / 255.0, palette.at(level));
    const QRectF strip(area.left(), area.bottom() + 2, area.width(), rampHeight);
    painter.fillRect(strip, ramp);

    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [x, colour] : {std::pair(black, palette.front()), std::pair(white, palette.back())}) {
        painter.setPen(QPen(widgets::colours().accent, 1.5));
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
    // Snap to a round number, at about the precision of a mouse drag.
    const double precision = std::pow(10, std::floor(std::log10((double{axis_.white} - axis_.black) / 200)));
    const double fraction = std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0);
    DisplayRange range = displayMapping_.range;
    std::invoke(dragged_, range) = static_cast<float>(
        precision * std::round(std::lerp(double{axis_.black}, double{axis_.white}, fraction) / precision));
    if (range.black < range.white)
        Q_EMIT rangeDragged(range);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (std::exchange(dragged_, nullptr))
        Q_EMIT released();
}

} // namespace ocellus::panels
