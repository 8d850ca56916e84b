#pragma once

#include "ui/controllers/preview.h"

#include <QWidget>

namespace ocellus::panels {

/// Base class of the 2D image view and the 3D volume view.
class AbstractView : public QWidget {
    Q_OBJECT

public:
    virtual void setDetectionsVisible(bool visible) = 0;
    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;
    virtual void showActualSize() = 0;

Q_SIGNALS:
    /// `zoom` is in screen pixels per image pixel.
    void zoomChanged(double zoom);

    /// Status bar text with the position and value under the cursor; empty when the cursor is outside the image.
    void readoutChanged(const QString& text);

protected:
    /// Formats the position in input frame coordinates, which detections also use.
    static QString describePosition(const ScaleOffset& mapping, QPoint pixel);
    static QString describeValue(const Image& image, QPoint pixel, const Frame& source);
};

} // namespace ocellus::panels
