#include "engine/ops/rims/object_at.h"

#include "engine/ops/common/channels.h"
#include "engine/ops/rims/rims_reference.h"
#include "engine/ops/rims/round_detector.h"

namespace ocellus::ops {
namespace {

constexpr float clickLeniency = 0.7F;

/// The best object around the point. Of similar ones it prefers the smaller, such as a colony to its dish.
std::optional<RoundObject> bestObjectAround(const Image& image, Point inside, const Step& step,
                                            std::optional<float> radius)
{
    const ShapeKind shape = step.operation->schema->shape;
    const Size size = image.shape().size();
    RimSearch search = RimSearch::of(shape, 0, std::max(size.width, size.height) / 2.0, clickLeniency,
                                     step.settings.scene.pixelAspect);
    search.usesConics = true; // A circle is often missed because it is too oval.
    const RimCriteria criteria{shape == ShapeKind::Circle, search.model.stretch, clickLeniency};
    const std::vector<Rim> rims = reference::findRims(image, search, inside);

    constexpr float radiusTolerance = 1.3F;
    const auto isWanted = [&](const Ellipse& outline) {
        return std::abs(std::log(outline.asCircle().radius / *radius)) < std::log(radiusTolerance);
    };
    const auto meritOf = [](const RoundObject& object) {
        return object.score() + (object.evidence > Evidence::Weak ? 0.1F : 0) +
               0.1F * std::log2(std::min(object.contrast, 0.5F)) - 0.05F * std::log2(object.radius());
    };
    std::optional<RoundObject> best;
    for (RimGroup& group : selectRims(rims, criteria, size)) {
        std::optional<RoundObject> object = RoundObject::of(std::move(group), criteria, Polarity::Either);
        if (object && object->score() >= criteria.minScore() && object->outer.contains(inside) &&
            (!radius || isWanted(object->outer) || isWanted(object->inner)) &&
            (!best || meritOf(*object) > meritOf(*best)))
            best = std::move(object);
    }
    return best;
}

} // namespace

std::optional<ClickedObject> objectAt(const Image& image, Point inside, const Step& step, std::optional<float> radius)
{
    const Box whole = Box::of(image.shape().size());
    // Most objects are small, so try a small part first. An outer rim may be several times the size of an inner one.
    constexpr float partToRadius = 4;
    for (const int reach : {256, 1280}) {
        const Box part = Box{-reach, -reach, reach, reach}
                             .translated(static_cast<int>(inside.x), static_cast<int>(inside.y))
                             .intersected(whole);
        if (part.isEmpty())
            break;
        const ScaleOffset toImage{1, 1.0 * part.left, 1.0 * part.top};
        const Point click = toImage.inverse().apply(inside);
        const Image pixels = chosenChannelOfReference(step.settings, image.cropped(part));
        const std::optional<RoundObject> object =
            bestObjectAround(pixels.as(deviceTypeOf(pixels.type())), click, step, radius);
        const bool isLast = part == whole || reach > 256;
        if (object && (isLast || partToRadius * object->outer.a < static_cast<float>(reach))) {
            const std::vector<Ellipse> outlines = object->outlines(step.settings[round_settings::rims]);
            const Ellipse around = std::ranges::min(
                outlines, {}, [click](const Ellipse& any) { return std::pair(!any.contains(click), any.a); });
            return ClickedObject{mapped(around, toImage), object->isBright};
        }
        if (isLast)
            break;
    }
    return std::nullopt;
}

} // namespace ocellus::ops
