#include "ui/panels/export/image_sharer.h"

#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"
#include "ui/model/qt_support.h"
#include "ui/render/annotate.h"

#include <QBuffer>
#include <QClipboard>
#include <QDir>
#include <QDrag>
#include <QGuiApplication>
#include <QMimeData>
#include <QUrl>
#include <QWidget>

namespace ocellus::panels {

ImageSharer::ImageSharer(model::Workspace& workspace, const controllers::PreviewController& previews, QWidget& window)
    : QObject(&window), workspace_(workspace), previews_(previews)
{
}

void ImageSharer::draw(std::function<void(const QImage&)> use)
{
    if (!previews_.preview())
        return;
    // Freeze the display range, since a slice is shown with the whole volume's range and its copy must match.
    Appearance appearance = workspace_.appearance();
    const render::DisplayMapping displayMapping =
        render::DisplayMapping::of(previews_.preview()->after->intensityStats, appearance);
    appearance.contrast = Contrast::Fixed;
    appearance.range = displayMapping.range;
    appearance.colours = displayMapping.colours;
    worker_.post([use = std::move(use), preview = previews_.preview(), appearance] {
        use(render::paintAnnotated(preview->result, appearance));
    });
}

void ImageSharer::copy()
{
    draw([this](const QImage& image) {
        model::postTo(this, [this, image] {
            QGuiApplication::clipboard()->setImage(image);
            Q_EMIT workspace_.infoMessage(tr("Copied the annotated image."));
        });
    });
}

void ImageSharer::drag()
{
    if (!workspace_.currentSource())
        return;
    draw([this, name = platform::stemOf(workspace_.currentSource()->input().path)](const QImage& image) {
        QDir().mkpath(model::toQt(platform::cacheFolder("dragged")));
        QBuffer png;
        image.save(&png, "PNG");
        platform::StagedFile file(platform::cacheFolder(fmt::format("dragged/{}-annotated.png", name)));
        file.append(png.data().toStdString());
        file.commit();
        model::postTo(this, [this, image, path = model::toQt(file.path()),
                             icon = image.scaled(160, 160, Qt::KeepAspectRatio, Qt::SmoothTransformation)] {
            if (!(QGuiApplication::mouseButtons() & Qt::LeftButton))
                return;
            auto* data = new QMimeData;
            data->setImageData(image);
            data->setUrls({QUrl::fromLocalFile(path)});
            auto* dragObject = new QDrag(parent());
            dragObject->setMimeData(data);
            dragObject->setPixmap(QPixmap::fromImage(icon));
            dragObject->exec(Qt::CopyAction);
        });
    });
}

} // namespace ocellus::panels
