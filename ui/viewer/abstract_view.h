#pragma once

#include "ui/workspace/preview.h"

#include <QWidget>

namespace ocellus {

/// What the picture's view and the volume's have in common.
class AbstractView : public QWidget {
    Q_OBJECT

public:
    virtual void setDetectionsVisible(bool shows) = 0;
    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;
    virtual void showActualSize() = 0;

Q_SIGNALS:
    /// In screen pixels for each of the picture's.
    void zoomChanged(double zoom);

    /// The place and the value under the cursor; empty when it is off the picture.
    void readoutChanged(const QString& text);

protected:
    /// The place is given in the frame's coordinates, as findings are.
    static QString describePosition(const ScaleOffset& mapping, QPoint pixel);
    static QString describeValue(const Image& image, QPoint pixel);
};

} // namespace ocellus
