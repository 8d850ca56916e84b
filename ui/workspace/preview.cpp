#include "ui/workspace/preview.h"

#include "engine/annotate/display.h"

namespace ocellus {

SharedPreview PreviewMaker::make(const FrameResult& result)
{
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
    return std::make_shared<Preview>(result.frame.index, result.frame.time, copy_, levels_, result.findings);
}

} // namespace ocellus
