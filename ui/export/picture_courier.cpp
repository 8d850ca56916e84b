#include "ui/export/picture_courier.h"

#include "engine/annotate/annotate.h"
#include "engine/core/files.h"
#include "ui/workspace/qt_support.h"

#include <QBuffer>
#include <QClipboard>
#include <QDir>
#include <QDrag>
#include <QGuiApplication>
#include <QMimeData>
#include <QUrl>
#include <QWidget>

namespace ocellus {

PictureCourier::PictureCourier(Workspace& workspace, const EngineBridge& engine, QWidget& window)
    : QObject(&window), workspace_(workspace), engine_(engine)
{
}

void PictureCourier::draw(std::function<void(const QImage&)> use)
{
    if (!engine_.preview())
        return;
    // A volume's slice is shown by the tones of the whole, and so is its copy.
    Appearance appearance = workspace_.appearance();
    const Shading shading = Shading::of(engine_.preview()->after->tones, appearance);
    appearance.contrast = Contrast::Fixed;
    appearance.range = shading.range;
    appearance.colours = shading.colours;
    painter_.post([use = std::move(use), preview = engine_.preview(), appearance] {
        use(paintAnnotated(preview->result, appearance));
    });
}

void PictureCourier::copy()
{
    draw([this](const QImage& picture) {
        postTo(this, [this, picture] {
            QGuiApplication::clipboard()->setImage(picture);
            Q_EMIT workspace_.advised(tr("Copied the annotated picture."));
        });
    });
}

void PictureCourier::drag()
{
    if (!workspace_.currentSource())
        return;
    draw([this, name = stemOf(workspace_.currentSource()->input().path)](const QImage& picture) {
        QDir().mkpath(toQt(cacheFolder("dragged")));
        QBuffer png;
        picture.save(&png, "PNG");
        StagedFile file(cacheFolder(fmt::format("dragged/{}-annotated.png", name)));
        file.append(png.data().toStdString());
        file.commit();
        postTo(this, [this, picture, path = toQt(file.path()),
                      icon = picture.scaled(160, 160, Qt::KeepAspectRatio, Qt::SmoothTransformation)] {
            if (!(QGuiApplication::mouseButtons() & Qt::LeftButton))
                return;
            auto* data = new QMimeData;
            data->setImageData(picture);
            data->setUrls({QUrl::fromLocalFile(path)});
            auto* carried = new QDrag(parent());
            carried->setMimeData(data);
            carried->setPixmap(QPixmap::fromImage(icon));
            carried->exec(Qt::CopyAction);
        });
    });
}

} // namespace ocellus
