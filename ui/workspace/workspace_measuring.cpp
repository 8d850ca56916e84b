#include "ui/workspace/workspace.h"

#include <cmath>

// The edits of the protocol, and teaching by example.

namespace ocellus {

void Workspace::changeProtocol(const QString& name, const std::function<void(Protocol&)>& change)
{
    State next = state();
    change(next.protocol);
    edit(name, std::move(next));
}

void Workspace::placeCircle(const FrameResult& shown, std::optional<int> index, const Circle& circle)
{
    changeProtocol(index ? tr("changing a circle") : tr("adding a circle"),
                   [&](Protocol& protocol) { amend(protocol.corrections, shown, index, circle); });
}

void Workspace::deleteSelectedCircles(const FrameResult& shown)
{
    const FindingFocus::Selection selection = focus_.selection();
    if (selection.layer != Layer::Circles)
        return;
    changeProtocol(selection.indices.size() == 1 ? tr("deleting a circle") : tr("deleting circles"),
                   [&](Protocol& protocol) {
                       for (const int index : selection.indices)
                           amend(protocol.corrections, shown, index, std::nullopt);
                   });
}

void Workspace::teach(std::span<const Example> examples, Size frame)
{
    State next = state();
    Pipeline& pipeline = next.pipeline;
    const std::optional<int> known = placeOf("circles", pipeline);
    const int place = known ? *known : insertStep(pipeline, findOperation(catalogue(), "circles"));
    Step& step = pipeline[place];

    // A few examples seldom hold the smallest and the largest.
    constexpr double leeway = 1.5;
    const double pixel = reachOf(std::span(pipeline).first(place), frame).mapping.scale;
    const auto [least, most] = std::ranges::minmax(examples, {}, [](const Example& any) { return any.circle.radius; });
    const auto setRadius = [&](std::string_view name, double radius) {
        const Setting setting = step.operation->setting(name);
        step.settings.set(setting, std::clamp(radius, setting.range.least, setting.range.most));
    };
    setRadius("min-radius", std::floor(least.circle.radius / pixel / leeway));
    setRadius("max-radius", std::ceil(most.circle.radius / pixel * leeway));

    const auto allAre = [&](Shade shade) {
        return std::ranges::count(examples, shade, &Example::shade) == std::ssize(examples);
    };
    const std::string unlessBright = allAre(Shade::Dark) ? "dark" : "either";
    step.settings.set(step.operation->setting("polarity"), allAre(Shade::Bright) ? "bright" : unlessBright);
    edit(tr("teaching by example"), std::move(next));
}

void Workspace::setRuler(const std::optional<Segment>& ruler)
{
    if (std::exchange(ruler_, ruler) != ruler)
        Q_EMIT rulerChanged();
}

} // namespace ocellus
