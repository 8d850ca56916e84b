#pragma once

#include "engine/core/frame.h"

#include <QImage>

namespace ocellus {

/// A result made ready for the screen, so that the UI thread only has to paint it.
struct Preview {
    int frame = 0;
    double time = 0;
    Image picture;              ///< The values themselves
    std::vector<QImage> levels; ///< The picture as it is shown, and then halved again and again
    Findings findings;
};

using SharedPreview = std::shared_ptr<const Preview>;

/// Makes previews on a worker. While only findings change, it does not convert the picture again.
class PreviewMaker {
public:
    SharedPreview make(const FrameResult& result);

private:
    Image original_; ///< Kept, so that no other picture can have its address
    Image copy_;
    std::vector<QImage> levels_;
};

} // namespace ocellus
