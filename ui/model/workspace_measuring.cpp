#include "ui/model/workspace.h"

#include <cmath>

// Edits of the measurement settings, and teaching the circle detector by example.

namespace ocellus::model {

void Workspace::changeMeasurement(const QString& name,
                                  const std::function<void(analysis::MeasurementSettings&)>& change)
{
    State next = state();
    change(next.measurementSettings);
    edit(name, std::move(next));
}

void Workspace::placeCircle(const FrameResult& shown, std::optional<int> index, const Circle& circle)
{
    changeMeasurement(index ? tr("changing a circle") : tr("adding a circle"),
                      [&](analysis::MeasurementSettings& measurementSettings) {
                          analysis::recordCorrection(measurementSettings.corrections, shown, index, circle);
                      });
}

void Workspace::deleteSelection(const FrameResult& shown)
{
    const SelectionModel::Selection selection = selectionModel_.selection();
    if (!selection.schema || selection.schema->shape != ShapeKind::Circle)
        return;
    changeMeasurement(selection.indices.size() == 1 ? tr("deleting a circle") : tr("deleting circles"),
                      [&](analysis::MeasurementSettings& measurementSettings) {
                          for (const int index : selection.indices)
                              analysis::recordCorrection(measurementSettings.corrections, shown, index, std::nullopt);
                      });
}

void Workspace::configureFromExamples(std::span<const Example> examples, Size frame)
{
    State next = state();
    Pipeline& pipeline = next.pipeline;
    const std::optional<int> existing = ops::stepIndexOf("circles", pipeline);
    const int index = existing ? *existing : insertStep(pipeline, findOperation(ops::catalogue(), "circles"));
    Step& step = pipeline[index];

    // Widen the range, since a few examples rarely include the smallest and largest circles.
    constexpr double margin = 1.5;
    const double pixelScale = ops::outputGeometryOf(std::span(pipeline).first(index), frame).mapping.scale;
    const auto [smallest, largest] =
        std::ranges::minmax(examples, {}, [](const Example& any) { return any.circle.radius; });
    const auto setRadius = [&](std::string_view name, double radius) {
        const Setting setting = step.operation->setting(name);
        step.settings.set(setting, std::clamp(radius, setting.range.min, setting.range.max));
    };
    setRadius("min-radius", std::floor(smallest.circle.radius / pixelScale / margin));
    setRadius("max-radius", std::ceil(largest.circle.radius / pixelScale * margin));

    const auto allAre = [&](analysis::CirclePolarity polarity) {
        return std::ranges::count(examples, polarity, &Example::polarity) == std::ssize(examples);
    };
    const std::string unlessBright = allAre(analysis::CirclePolarity::Dark) ? "dark" : "either";
    step.settings.set(step.operation->setting("polarity"),
                      allAre(analysis::CirclePolarity::Bright) ? "bright" : unlessBright);
    edit(tr("teaching by example"), std::move(next));
}

void Workspace::setRuler(const std::optional<Segment>& ruler)
{
    if (std::exchange(ruler_, ruler) != ruler)
        Q_EMIT rulerChanged();
}

} // namespace ocellus::model
