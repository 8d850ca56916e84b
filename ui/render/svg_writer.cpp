#include "ui/render/svg_writer.h"

#include "ui/render/annotate.h"
#include "ui/render/outline.h"
#include "ui/render/overlay.h"

#include <QBuffer>

namespace ocellus::render {
namespace {

std::string dataOf(const QPainterPath& path)
{
    constexpr std::string_view commands = "MLC "; // Indexed by element type; the last continues a curve.
    std::string data;
    for (int i = 0; i < path.elementCount(); ++i) {
        const QPainterPath::Element element = path.elementAt(i);
        data += fmt::format("{}{:.2f} {:.2f}", commands.at(element.type), element.x, element.y);
    }
    return data;
}

/// Only numbers and fixed words go into the file, so nothing needs escaping.
struct SvgCanvas {
    platform::StagedFile& file;

    void ring(QPointF centre, double radius) const
    {
        file.append(fmt::format(R"(<circle cx="{:.3f}" cy="{:.3f}" r="{:.3f}"/>)", centre.x(), centre.y(), radius));
    }

    void ellipse(QPointF centre, QSizeF semiAxes, double degrees) const
    {
        file.append(fmt::format(
            R"svg(<ellipse cx="{0:.3f}" cy="{1:.3f}" rx="{2:.3f}" ry="{3:.3f}" transform="rotate({4:.3f} {0:.3f} {1:.3f})"/>)svg",
            centre.x(), centre.y(), semiAxes.width(), semiAxes.height(), degrees));
    }

    void path(const QPainterPath& outline) const { file.append(fmt::format(R"(<path d="{}"/>)", dataOf(outline))); }

    void line(const QLineF& line) const
    {
        file.append(
            fmt::format(R"(<path d="M{:.3f} {:.3f}L{:.3f} {:.3f}"/>)", line.x1(), line.y1(), line.x2(), line.y2()));
    }
};

std::string paintOf(std::string_view part, const QColor& colour)
{
    if (!colour.isValid())
        return fmt::format(R"({}="none")", part);
    return fmt::format(R"({0}="{1}" {0}-opacity="{2:.2f}")", part, colour.name().toStdString(), colour.alphaF());
}

class SvgWriter : public io::Writer {
public:
    SvgWriter(const std::string& path, batch::SvgBackground background, Appearance appearance)
        : io::Writer(path), background_(background), appearance_(std::move(appearance))
    {
    }

    void write(const FrameResult& result) override
    {
        const Shape shape = result.image.shape();
        file().append(
            fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
                        R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}">{2})",
                        shape.width, shape.height, '\n'));
        if (background_ == batch::SvgBackground::Image)
            writeImage(result);
        const ViewTransform viewTransform = ViewTransform::of(result);
        const Appearance printed = forPrint(appearance_, shape);
        for (const Table& table : result.detections.tables) {
            const Table shown = viewTransform.shownRowsOf(table);
            if (const Overlay labels = labelsOf(shown, viewTransform, printed); !labels.paths.empty())
                writeOverlay(labels);
            std::visit([&](const auto& list) { this->writeLayer(table.schema(), list, viewTransform, printed); },
                       shown.shapes());
        }
        for (const Overlay& overlay : overlaysOf(result, PaintContext::forPrint(result), printed))
            writeOverlay(overlay);
        file().append("</svg>\n");
    }

private:
    void writeImage(const FrameResult& result)
    {
        const QImage image = paintPlain(result, appearance_);
        QBuffer png;
        if (!image.save(&png, "PNG"))
            throw file().failure("the image is too large to embed");
        file().append(fmt::format(R"(<image id="image" width="{}" height="{}" xlink:href="data:image/png;base64,)",
                                  image.width(), image.height()));
        file().append(png.data().toBase64().toStdString() + "\"/>\n");
    }

    template <typename Detection>
    void writeLayer(const Schema& schema, const std::vector<Detection>& list, const ViewTransform& viewTransform,
                    const Appearance& appearance)
    {
        const LayerStyle style = outlineStyleOf(schema, appearance);
        if (!style.isShown)
            return;
        const double width = style.width;
        file().append(
            fmt::format(R"(<g id="{}" fill="none" stroke="#{:06x}" stroke-width="{:.3g}" stroke-linecap="round">)",
                        schema.name, style.colour, width));
        file().append(fmt::format(R"(<use id="{0}-halo" xlink:href="#{0}-outlines" {1} stroke-width="{2:.3g}"/>)"
                                  R"(<g id="{0}-outlines">{3})",
                                  schema.name, paintOf("stroke", haloColour), 2 * width, '\n'));
        SvgCanvas canvas{file()};
        for (const Detection& detection : list) {
            file().append("<g>");
            OutlinePainter<SvgCanvas>{canvas, viewTransform, width}(detection);
            file().append("</g>\n");
        }
        file().append("</g></g>\n");
    }

    void writeOverlay(const Overlay& overlay)
    {
        file().append(fmt::format(
            R"(<g id="{}" fill-rule="evenodd" stroke-linejoin="round" font-family="Inter, Helvetica, sans-serif" text-anchor="middle">)",
            overlay.name));
        for (const StyledPath& shape : overlay.paths) {
            const std::string dashes =
                fmt::format(R"( stroke-dasharray="{:.3g} {:.3g}")", 4 * shape.width, 2 * shape.width);
            file().append(fmt::format("\n<path d=\"{}\" {} {} stroke-width=\"{:.3g}\"{}/>", dataOf(shape.path),
                                      paintOf("fill", shape.fill), paintOf("stroke", shape.stroke), shape.width,
                                      shape.isDashed ? dashes : ""));
        }
        constexpr double middleToBaseline = 0.36;
        for (const auto& [box, text, size] : overlay.captions) {
            file().append(fmt::format(R"({}<text x="{:.2f}" y="{:.2f}" font-size="{:.3g}" fill="#ffffff">{}</text>)",
                                      '\n', box.center().x(), box.center().y() + middleToBaseline * size, size,
                                      text.toHtmlEscaped().toStdString()));
        }
        file().append("</g>\n");
    }

    batch::SvgBackground background_;
    Appearance appearance_;
};

} // namespace

std::unique_ptr<io::Writer> openSvgWriter(const std::string& path, batch::SvgBackground background,
                                          const Appearance& appearance)
{
    return std::make_unique<SvgWriter>(path, background, appearance);
}

} // namespace ocellus::render
