#include "engine/annotate/svg_writer.h"

#include "engine/annotate/annotate.h"
#include "engine/annotate/marks.h"
#include "engine/annotate/outline.h"

#include <QBuffer>

namespace ocellus {
namespace {

/// Only numbers and fixed words go into the file, so nothing needs escaping.
struct SvgSheet {
    StagedFile& file;

    void ring(QPointF centre, double radius) const
    {
        file.append(fmt::format(R"(<circle cx="{:.3f}" cy="{:.3f}" r="{:.3f}"/>)", centre.x(), centre.y(), radius));
    }

    void line(const QLineF& line) const
    {
        file.append(
            fmt::format(R"(<path d="M{:.3f} {:.3f}L{:.3f} {:.3f}"/>)", line.x1(), line.y1(), line.x2(), line.y2()));
    }
};

std::string dataOf(const QPainterPath& path)
{
    constexpr std::string_view commands = "MLC "; // By the element's type; the last carries on a curve.
    std::string data;
    for (int i = 0; i < path.elementCount(); ++i) {
        const QPainterPath::Element element = path.elementAt(i);
        data += fmt::format("{}{:.2f} {:.2f}", commands.at(element.type), element.x, element.y);
    }
    return data;
}

std::string paintOf(std::string_view part, const QColor& colour)
{
    if (!colour.isValid())
        return fmt::format(R"({}="none")", part);
    return fmt::format(R"({0}="{1}" {0}-opacity="{2:.2f}")", part, colour.name().toStdString(), colour.alphaF());
}

class SvgWriter : public Writer {
public:
    SvgWriter(const std::string& path, SvgGround ground, const Appearance& appearance)
        : Writer(path), ground_(ground), appearance_(appearance)
    {
    }

    void write(const FrameResult& result) override
    {
        const Shape shape = result.picture.shape();
        file().append(
            fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
                        R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}">{2})",
                        shape.width, shape.height, '\n'));
        if (ground_ == SvgGround::Picture)
            writePicture(result);
        const Placement placement{.shape = shape, .mapping = result.mapping};
        const Appearance printed = forPrint(appearance_, shape);
        result.findings.forEachList([&](const auto& list) { this->writeLayer(list, placement, printed); });
        for (const Drawing& drawing : drawingsOf(result, Easel::forPrint(result), printed))
            writeDrawing(drawing);
        file().append("</svg>\n");
    }

private:
    void writePicture(const FrameResult& result)
    {
        const QImage picture = paintPlain(result, appearance_);
        QBuffer png;
        if (!picture.save(&png, "PNG"))
            throw file().failure("the picture is too large to embed");
        file().append(fmt::format(R"(<image id="picture" width="{}" height="{}" xlink:href="data:image/png;base64,)",
                                  picture.width(), picture.height()));
        file().append(png.data().toBase64().toStdString() + "\"/>\n");
    }

    template <typename Finding>
    void writeLayer(const std::vector<Finding>& list, const Placement& placement, const Appearance& appearance)
    {
        const LayerStyle& style = appearance[layerOf<Finding>];
        if (!style.isShown)
            return;
        const double width = weightOf<Finding> * style.width;
        file().append(
            fmt::format(R"(<g id="{}" fill="none" stroke="#{:06x}" stroke-width="{:.3g}" stroke-linecap="round">{})",
                        Schema<Finding>::many, style.colour, width, '\n'));
        SvgSheet sheet{file()};
        for (const Finding& finding : list) {
            file().append("<g>");
            Outliner<SvgSheet>{sheet, placement, width}(finding);
            file().append("</g>\n");
        }
        file().append("</g>\n");
    }

    void writeDrawing(const Drawing& drawing)
    {
        file().append(fmt::format(
            R"(<g id="{}" fill-rule="evenodd" stroke-linejoin="round" font-family="Inter, Helvetica, sans-serif" text-anchor="middle">)",
            drawing.name));
        for (const Mark& mark : drawing.marks) {
            const std::string dashes =
                fmt::format(R"( stroke-dasharray="{:.3g} {:.3g}")", 4 * mark.width, 2 * mark.width);
            file().append(fmt::format("\n<path d=\"{}\" {} {} stroke-width=\"{:.3g}\"{}/>", dataOf(mark.path),
                                      paintOf("fill", mark.fill), paintOf("stroke", mark.stroke), mark.width,
                                      mark.isDashed ? dashes : ""));
        }
        constexpr double middleToBaseline = 0.36;
        for (const auto& [box, text, size] : drawing.captions) {
            file().append(fmt::format(R"({}<text x="{:.2f}" y="{:.2f}" font-size="{:.3g}" fill="#ffffff">{}</text>)",
                                      '\n', box.center().x(), box.center().y() + middleToBaseline * size, size,
                                      text.toHtmlEscaped().toStdString()));
        }
        file().append("</g>\n");
    }

    SvgGround ground_;
    Appearance appearance_;
};

} // namespace

std::unique_ptr<Writer> openSvgWriter(const std::string& path, SvgGround ground, const Appearance& appearance)
{
    return std::make_unique<SvgWriter>(path, ground, appearance);
}

} // namespace ocellus
