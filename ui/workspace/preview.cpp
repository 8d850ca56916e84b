#include "ui/workspace/preview.h"

#include "engine/io/inputs.h"

#include <cmath>

namespace ocellus {

namespace {

QImage renderPane(const Image& pane, DisplayRange range)
{
    QImage shown = render(pane, range);
    shown.reinterpretAsFormat(QImage::Format_ARGB32_Premultiplied);
    auto* pixels = reinterpret_cast<QRgb*>(shown.bits());
    for (std::size_t i = 0; i < pane.shape().pixels(); ++i) {
        if (std::isnan(pane.samples<float>()[i * pane.shape().channels]))
            pixels[i] = 0;
    }
    return shown;
}

} // namespace

SharedPreview PreviewMaker::make(const FrameResult& result, const std::string& soughtFile)
{
    if (soughtFile != soughtFile_) {
        const Frame frame = soughtFile.empty() ? Frame() : Inputs(std::span(&soughtFile, 1)).read(0, allocateOnHeap);
        sought_ = soughtFile.empty() ? QImage() : render(frame.image, displayRangeOf({frame, frame.image}));
        soughtFile_ = soughtFile;
    }
    if (result.picture.bytes().data() != original_.bytes().data()) {
        original_ = {};
        // The window gets a copy, since the last owner of pinned memory has to wait for the driver.
        copy_ = result.picture.clone();
        levels_ = {render(copy_, displayRangeOf(result))};
        constexpr int smallEnough = 1400;
        while (std::max(levels_.back().width(), levels_.back().height()) > smallEnough) {
            const QSize half = (levels_.back().size() / 2).expandedTo({1, 1});
            levels_.push_back(levels_.back().scaled(half, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        }
        original_ = result.picture;
    }
    return std::make_shared<Preview>(result.frame.index, result.frame.time, copy_, levels_, result.findings,
                                     result.mapping, std::nullopt, sought_, QString::fromStdString(result.warning));
}

SharedPreview VolumePreviewMaker::make(Sight sight, std::uint64_t volume)
{
    const auto& [xy, xz, zy, projection] = sight.panes;
    const bool hasProjection = sight.view.side > 0;
    if (hasProjection && std::exchange(rangeIsFor_, {volume, sight.filled}) != std::pair(volume, sight.filled)) {
        const DisplayRange section = displayRangeOf({sight.slice.frame, xz});
        const DisplayRange brightest = displayRangeOf({sight.slice.frame, projection});
        range_ = {std::min(section.black, brightest.black), std::max(section.white, brightest.white)};
    }
    if (hasProjection) {
        projection_ = renderPane(projection, range_);
        projected_ = sight.view;
    }
    sight.view.attitude = projected_.attitude;
    const Panes<QImage> panes{renderPane(xy, range_), renderPane(xz, range_), renderPane(zy, range_), projection_};
    const FrameResult& slice = sight.slice;
    return std::make_shared<Preview>(sight.view.crossing.z, slice.frame.time, xy, std::vector{panes.front()},
                                     slice.findings, slice.mapping, VolumePreview{sight, panes});
}

} // namespace ocellus
