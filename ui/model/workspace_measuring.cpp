#include "ui/model/workspace.h"

#include "ui/model/qt_support.h"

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

void Workspace::placeOutline(const Frame& frame, const Table& table, std::optional<int> index, const Ellipse& outline)
{
    const bool isCircle = table.schema().shape == ShapeKind::Circle;
    const QString adding = isCircle ? tr("adding a circle") : tr("adding an ellipse");
    const QString changing = isCircle ? tr("changing a circle") : tr("changing an ellipse");
    changeMeasurement(index ? changing : adding, [&](analysis::MeasurementSettings& measurementSettings) {
        analysis::recordCorrection(measurementSettings.corrections, frame, table, index, outline);
    });
}

void Workspace::editParticles(const Frame& frame, const Schema& schema, const analysis::ParticleEdit& edit)
{
    const std::array names{tr("deleting particles"), tr("merging particles"), tr("splitting a particle")};
    changeMeasurement(names.at(static_cast<std::size_t>(edit.kind)), [&](analysis::MeasurementSettings& settings) {
        settings.corrections.push_back(analysis::correctionFor(frame, schema, edit));
    });
}

void Workspace::addCountingLine(const Segment& line)
{
    State next = state();
    next.measurementSettings.countingLines.push_back(line);
    if (!ops::stepIndexOf("track", next.pipeline) && tablesOf(next.pipeline).tracked())
        insertStep(next.pipeline, findOperation(ops::catalogue(), "track"));
    edit(tr("drawing a counting line"), std::move(next));
    Q_EMIT countingLineAdded();
}

void Workspace::setGroupOfSource(const std::string& name)
{
    changeMeasurement(
        tr("changing a group"), [&, path = currentSource()->input().path](analysis::MeasurementSettings& settings) {
            std::erase_if(settings.groups,
                          [&](const analysis::GroupMember& member) { return isSameFile(member.path, path); });
            if (name != analysis::groupOf(settings.groups, path))
                settings.groups.push_back({name, path});
        });
}

void Workspace::deleteSelection(const FrameResult& shown)
{
    const SelectionModel::Selection selection = selectionModel_.selection();
    const Table* table = selection.schema ? shown.detections.find(*selection.schema) : nullptr;
    if (table && table->schema().shape == ShapeKind::Particle) {
        changeMeasurement(tr("deleting particles"), [&](analysis::MeasurementSettings& settings) {
            for (const int index : selection.indices) {
                const auto [point, slice] = table->masks()[index].innerPoint();
                settings.corrections.push_back(analysis::correctionFor(
                    shown.frame, table->schema(), {analysis::ParticleEdit::Kind::Delete, {point}, slice}));
            }
        });
        return;
    }
    if (!table || !table->schema().isRound() || table->schema().isVolumetric())
        return;
    const QString one =
        table->schema().shape == ShapeKind::Circle ? tr("deleting a circle") : tr("deleting an ellipse");
    changeMeasurement(selection.indices.size() == 1 ? one : tr("deleting %1").arg(translated(table->schema().name)),
                      [&](analysis::MeasurementSettings& measurementSettings) {
                          for (const int index : selection.indices)
                              analysis::recordCorrection(measurementSettings.corrections, shown.frame, *table, index,
                                                         std::nullopt);
                      });
}

void Workspace::configureFromExamples(std::span<const ops::ClickedObject> examples, Size frame)
{
    State next = state();
    Pipeline& pipeline = next.pipeline;
    const std::optional<int> existing = ops::stepIndexOf("circles", pipeline);
    const int index = existing ? *existing : insertStep(pipeline, findOperation(ops::catalogue(), "circles"));
    Step& step = pipeline[index];

    // Widen the range, since a few examples rarely include the smallest and largest circles.
    constexpr double margin = 1.5;
    const double pixelScale = ops::outputGeometryOf(std::span(pipeline).first(index), frame).mapping.scale;
    const auto radiusOf = [](const ops::ClickedObject& any) { return any.outline.asCircle().radius; };
    const auto [smallest, largest] = std::ranges::minmax(examples, {}, radiusOf);
    const auto setRadius = [&](std::string_view name, double radius) {
        const Setting setting = step.operation->setting(name);
        step.settings.set(setting, std::clamp(radius, setting.range.min, setting.range.max));
    };
    setRadius("min-radius", std::floor(radiusOf(smallest) / pixelScale / margin));
    setRadius("max-radius", std::ceil(radiusOf(largest) / pixelScale * margin));

    const auto bright = std::ranges::count(examples, true, &ops::ClickedObject::isBright);
    const std::string unlessBright = bright == 0 ? "dark" : "either";
    step.settings.set(step.operation->setting("polarity"), bright == std::ssize(examples) ? "bright" : unlessBright);
    edit(tr("teaching by example"), std::move(next));
}

void Workspace::setRuler(const std::optional<Segment>& ruler)
{
    if (std::exchange(ruler_, ruler) != ruler)
        Q_EMIT rulerChanged();
}

} // namespace ocellus::model
