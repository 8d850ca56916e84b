#pragma once

#include "ui/export/export_contents.h"
#include "ui/workspace/engine_bridge.h"

#include <QWidget>

namespace ocellus {

/// What an export will look like, judged by the frame in view.
class ExportPreview : public QWidget {
    Q_OBJECT

public:
    ExportPreview(const Workspace& workspace, const EngineBridge& engine);

    void setKind(ExportContent::Kind kind);

    /// The number that the export gives to the current source's first frame.
    void setFirstFrame(int index);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    using Table = std::vector<QStringList>; ///< The headings first

    void paintImage(QPainter& painter, const Preview& preview, const QRectF& room) const;
    void paintTable(QPainter& painter, const Table& table, const QRectF& room) const;
    Table tableOfAppearances() const;

    const Workspace& workspace_;
    const EngineBridge& engine_;
    ExportContent::Kind kind_ = ExportContent::Kind::Annotated;
    int firstFrame_ = 0;
};

} // namespace ocellus
