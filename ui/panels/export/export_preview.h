#pragma once

#include "ui/controllers/object_scan.h"
#include "ui/controllers/preview_controller.h"
#include "ui/panels/export/export_contents.h"

#include <QWidget>

namespace ocellus::panels {

/// Widget that previews an export, using the current frame.
class ExportPreview : public QWidget {
    Q_OBJECT

public:
    ExportPreview(const model::Workspace& workspace, const controllers::PreviewController& previews,
                  controllers::ObjectScan& objectScan);

    void setKind(ExportContent::Kind kind);

    /// The index of the current source's first frame in the exported files.
    void setFirstFrame(int index);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    using Table = std::vector<QStringList>; ///< Row 0 holds the column headers

    void paintImage(QPainter& painter, const controllers::Preview& preview, const QRectF& area) const;
    void paintTable(QPainter& painter, const Table& table, const QRectF& area) const;
    Table tableOfAppearances() const;

    const model::Workspace& workspace_;
    const controllers::PreviewController& previews_;
    controllers::ObjectScan& objectScan_;
    ExportContent::Kind kind_ = ExportContent::Kind::Annotated;
    int firstFrame_ = 0;
};

} // namespace ocellus::panels
