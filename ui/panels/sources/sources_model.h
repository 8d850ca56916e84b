#pragma once

#include "ui/controllers/batch_counter.h"

#include <QAbstractListModel>

namespace ocellus::panels {

/// List model of the workspace's sources, with thumbnails and detection counts. A thumbnail is made when its row is
/// first shown.
class SourcesModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role { Detail = Qt::UserRole, HasProblem };

    /// Twice the displayed size, for high-DPI screens.
    static constexpr QSize thumbnailSize{96, 68};

    SourcesModel(model::Workspace& workspace, controllers::BatchCounter& batchCounter, QObject* parent);
    ~SourcesModel() override { closing_ = true; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& cell, int role) const override;

Q_SIGNALS:
    void thumbnailRequested(int sourceId) const;

private:
    void makeThumbnail(int sourceId);
    QString problemOf(const model::Source& source) const;
    QString detailOf(const model::Source& source) const;
    QVariant decorationOf(const model::Source& source) const;
    void refresh(int row);

    model::Workspace& workspace_;
    controllers::BatchCounter& batchCounter_;
    int rows_ = 0;
    std::map<int, QImage> thumbnails_; ///< By source ID; a null image is still being made
    std::atomic<bool> closing_ = false;
    TaskQueue worker_;
};

} // namespace ocellus::panels
