#include "ui/workspace/workspace.h"

#include <cmath>

// The edits of the protocol, and teaching by example.

namespace ocellus {

void Workspace::changeMeasurement(const QString& name, const std::function<void(MeasurementSettings&)>& change)
{
    State next = state();
    change(next.measurementSettings);
    edit(name, std::move(next));
}

void Workspace::placeCircle(const FrameResult& shown, std::optional<int> index, const Circle& circle)
{
    changeMeasurement(index ? tr("changing a circle") : tr("adding a circle"),
                      [&](MeasurementSettings& measurementSettings) {
                          recordCorrection(measurementSettings.corrections, shown, index, circle);
                      });
}

void Workspace::deleteSelectedCircles(const FrameResult& shown)
{
    const SelectionModel::Selection selection = selectionModel_.selection();
    if (selection.layer != Layer::Circles)
        return;
    changeMeasurement(selection.indices.size() == 1 ? tr("deleting a circle") : tr("deleting circles"),
                      [&](MeasurementSettings& measurementSettings) {
                          for (const int index : selection.indices)
                              recordCorrection(measurementSettings.corrections, shown, index, std::nullopt);
                      });
}

void Workspace::configureFromExamples(std::span<const Example> examples, Size frame)
{
    State next = state();
    Pipeline& pipeline = next.pipeline;
    const std::optional<int> known = stepIndexOf("circles", pipeline);
    const int place = known ? *known : insertStep(pipeline, findOperation(catalogue(), "circles"));
    Step& step = pipeline[place];

    // A few examples seldom hold the smallest and the largest.
    constexpr double leeway = 1.5;
    const double pixel = outputGeometryOf(std::span(pipeline).first(place), frame).mapping.scale;
    const auto [min, max] = std::ranges::minmax(examples, {}, [](const Example& any) { return any.circle.radius; });
    const auto setRadius = [&](std::string_view name, double radius) {
        const Setting setting = step.operation->setting(name);
        step.settings.set(setting, std::clamp(radius, setting.range.min, setting.range.max));
    };
    setRadius("min-radius", std::floor(min.circle.radius / pixel / leeway));
    setRadius("max-radius", std::ceil(max.circle.radius / pixel * leeway));

    const auto allAre = [&](CirclePolarity polarity) {
        return std::ranges::count(examples, polarity, &Example::polarity) == std::ssize(examples);
    };
    const std::string unlessBright = allAre(CirclePolarity::Dark) ? "dark" : "either";
    step.settings.set(step.operation->setting("polarity"), allAre(CirclePolarity::Bright) ? "bright" : unlessBright);
    edit(tr("teaching by example"), std::move(next));
}

void Workspace::setRuler(const std::optional<Segment>& ruler)
{
    if (std::exchange(ruler_, ruler) != ruler)
        Q_EMIT rulerChanged();
}

} // namespace ocellus
