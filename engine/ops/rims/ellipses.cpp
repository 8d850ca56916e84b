#include "engine/ops/common/channels.h"
#include "engine/ops/rims/round_detector.h"

namespace ocellus::ops {
namespace {

constexpr std::array ellipseFields{fields::x,
                                   fields::y,
                                   Field{"a", Role::SemiAxis, Dimension::Length},
                                   Field{"b", Role::SemiAxis, Dimension::Length},
                                   Field{"angle", Role::Angle},
                                   Field{.name = "score", .role = Role::Score, .tolerance = {{.absolute = 0.04F}}}};
constexpr Schema ellipseSchema{{"ellipses", "ellipse", 0xD55E00}, ShapeKind::Ellipse, ellipseFields};

constexpr RealParameter maxAspect{.name = "max-aspect",
                                  .label = "Max aspect ratio",
                                  .range = {1, 8},
                                  .defaultValue = 8,
                                  .help = "The most that the major axis may be, as a multiple of the minor"};

Table tableOf(const Settings& settings, std::span<const Ellipse> outlines)
{
    std::vector<Ellipse> ellipses;
    std::ranges::copy_if(outlines, std::back_inserter(ellipses), [&](const Ellipse& outline) {
        const Ellipse inScene = outline.scaled(settings.scene.pixelAspect, 1);
        return inScene.a <= settings[maxAspect] * inScene.b;
    });
    return Table::of<Ellipse>(ellipseSchema, ellipses);
}

constexpr RoundDetector ellipseDetector{&ellipseSchema, tableOf};

} // namespace

Operation ellipsesOperation()
{
    using namespace round_settings;
    return roundOperation<ellipseDetector>(
        {.name = "ellipses",
         .label = "Ellipses",
         .summary =
             "Finds elliptical objects to a fraction of a pixel. The radius is that of the circle with the same area.",
         .settings = {minRadius, maxRadius, minScore, rims, polarity, maxAspect, houghViewSetting, channelSetting}});
}

} // namespace ocellus::ops
