#include "engine/data/table.h"

#include "engine/base/text.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include <cmath>

namespace ocellus::inline data {
namespace {

template <typename Value>
constexpr bool isListValue = !std::is_arithmetic_v<Value>;

Column::Values missingValues(ColumnType type, std::size_t rows)
{
    switch (type) {
    case ColumnType::Float:
        return std::vector<float>(rows, NAN);
    case ColumnType::Integer:
        return std::vector<std::int32_t>(rows);
    case ColumnType::FloatList:
        return std::vector<std::vector<float>>(rows);
    case ColumnType::DoubleList:
        return std::vector<std::vector<double>>(rows);
    default:
        return std::vector<Mask>(rows);
    }
}

/// Makes one struct per row, whose members are the values of these Float columns. A null column gives zeros.
template <typename Type, typename... Columns>
std::vector<Type> gather(std::size_t rows, const Columns*... columns)
{
    const auto valuesOf = [](const Column* column) {
        return column ? std::get<std::vector<float>>(column->values).data() : nullptr;
    };
    std::vector<Type> shapes(rows);
    [&](const auto*... values) {
        for (std::size_t row = 0; row < rows; ++row)
            shapes[row] = Type{(values ? values[row] : 0.0F)...};
    }(valuesOf(columns)...);
    return shapes;
}

/// Maps the x and y at the end of each group of `stride` numbers.
void mapPoints(std::vector<float>& numbers, std::size_t stride, const ScaleOffset& mapping)
{
    for (std::size_t end = stride; end <= numbers.size(); end += stride) {
        const Point mapped = mapping.apply({numbers[end - 2], numbers[end - 1]});
        numbers[end - 2] = mapped.x;
        numbers[end - 1] = mapped.y;
    }
}

void mapHomography(std::vector<double>& h, const ScaleOffset& mapping)
{
    for (std::size_t column = 0; column < 3; ++column) {
        h.at(column) = mapping.scale * h.at(column) + mapping.x * h.at(6 + column);
        h.at(3 + column) = mapping.scale * h.at(3 + column) + mapping.y * h.at(6 + column);
    }
}

double factorFor(const Field& field, double scale)
{
    if (field.dimension == Dimension::Area)
        return scale * scale;
    if (field.dimension == Dimension::Volume)
        return scale * scale * scale;
    if (field.role == Role::Z)
        return 1;
    return field.dimension == Dimension::Length || field.role == Role::Scale ? scale : 1;
}

double offsetFor(Role role, const Table& table, std::size_t row, const ScaleOffset& mapping)
{
    if (role != Role::Rho)
        return (role == Role::X ? mapping.x : 0) + (role == Role::Y ? mapping.y : 0);
    const double theta = table.number(Role::Angle, row).value_or(0) * degree;
    return mapping.x * std::cos(theta) + mapping.y * std::sin(theta);
}

/// Transposes rows of `width` floats. An element at a time would take as long as a GPU takes to find the rows, so it
/// works on 4×4 tiles, and writes each column's memory only once.
std::vector<std::vector<float>> columnsOf(std::span<const float> rows, std::size_t width)
{
    constexpr std::size_t blockRows = 256;
    std::vector<std::vector<float>> columns(width);
    for (std::vector<float>& column : columns)
        column.reserve(rows.size() / width);

    std::array<std::array<float, blockRows>, 4> block{};
    for (; width >= 4 && rows.size() >= blockRows * width; rows = rows.subspan(blockRows * width)) {
        for (std::size_t done = 0; done < width; done += 4) {
            const std::size_t first = std::min(done, width - 4); // The last tile may overlap the one before.
            for (std::size_t row = 0; row < blockRows; row += 4) {
                const auto load = [&](std::size_t down) { return cv::v_load(&rows[(row + down) * width + first]); };
                std::array<cv::v_float32x4, 4> tile;
                cv::v_transpose4x4(load(0), load(1), load(2), load(3), tile[0], tile[1], tile[2], tile[3]);
                cv::v_store(&block[0][row], tile[0]);
                cv::v_store(&block[1][row], tile[1]);
                cv::v_store(&block[2][row], tile[2]);
                cv::v_store(&block[3][row], tile[3]);
            }
            for (std::size_t i = done; i < first + 4; ++i)
                columns[i].insert(columns[i].end(), block[i - first].begin(), block[i - first].end());
        }
    }
    for (; !rows.empty(); rows = rows.subspan(width)) {
        for (std::size_t i = 0; i < width; ++i)
            columns[i].push_back(rows[i]);
    }
    return columns;
}

} // namespace

Field fields::channelMean(int channel)
{
    return {interned(fmt::format("mean_c{}", channel)), Role::ChannelMean};
}

std::array<Field, 5> fields::intensities(int channel, int channels)
{
    const auto field = [=](std::string_view name, Role role) {
        return Field{.name = channels > 1 ? interned(fmt::format("{}_c{}", name, channel)) : name, .role = role};
    };
    return {field("mean", Role::ChannelMean), field("sd", Role::Intensity), field("min", Role::Intensity),
            field("max", Role::Intensity), field("sum", Role::Intensity)};
}

std::optional<double> Column::number(std::size_t row) const
{
    if (const auto* floats = std::get_if<std::vector<float>>(&values))
        return std::isnan((*floats)[row]) ? std::nullopt : std::optional<double>((*floats)[row]);
    const auto* integers = std::get_if<std::vector<std::int32_t>>(&values);
    if (!integers || (field.role == Role::Track && (*integers)[row] == 0))
        return std::nullopt;
    return (*integers)[row];
}

std::vector<double> Column::numbers(std::size_t row) const
{
    return std::visit(
        [row]<typename Value>(const std::vector<Value>& all) {
            if constexpr (std::is_same_v<Value, Mask>)
                return std::vector<double>();
            else if constexpr (isListValue<Value>)
                return std::vector<double>(all[row].begin(), all[row].end());
            else
                return std::vector<double>(1, all[row]);
        },
        values);
}

bool Column::operator==(const Column& other) const
{
    if (field != other.field || field.type != ColumnType::Float)
        return field == other.field && values == other.values;
    return std::ranges::equal(std::get<std::vector<float>>(values), std::get<std::vector<float>>(other.values),
                              [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

Table::Table(const Schema& schema, std::size_t rows) : schema_(&schema), size_(rows)
{
    for (const Field& field : schema.fields) {
        if (!field.isOptional)
            columnFor(field);
    }
}

Table Table::ofFloats(const Schema& schema, std::span<const std::byte> rows, std::size_t rowBytes)
{
    std::vector<std::vector<float>> members =
        columnsOf({reinterpret_cast<const float*>(rows.data()), rows.size() / sizeof(float)}, rowBytes / sizeof(float));
    Table table(schema);
    table.size_ = rows.size() / rowBytes;
    for (std::size_t i = 0; i < table.columns_.size(); ++i) {
        Column& column = table.columns_[i];
        column.values = i < members.size() ? std::move(members[i]) : missingValues(column.field.type, table.size_);
    }
    return table;
}

Column& Table::columnFor(const Field& field)
{
    const auto found = std::ranges::find(columns_, field.name, [](const Column& column) { return column.field.name; });
    return found != columns_.end() ? *found : columns_.emplace_back(Column{field, missingValues(field.type, size_)});
}

const Column* Table::find(Role role, int skip) const
{
    for (const Column& column : columns_) {
        if (column.field.role == role && skip-- == 0)
            return &column;
    }
    return nullptr;
}

const Column* Table::find(std::string_view name) const
{
    const auto found = std::ranges::find(columns_, name, [](const Column& column) { return column.field.name; });
    return found == columns_.end() ? nullptr : &*found;
}

std::optional<double> Table::number(Role role, std::size_t row) const
{
    const Column* column = find(role);
    return column ? column->number(row) : std::nullopt;
}

std::span<const Mask> Table::masks() const
{
    const Column* column = find(Role::Mask);
    return column ? std::get<std::vector<Mask>>(column->values) : std::span<const Mask>();
}

Shapes Table::shapes() const
{
    using enum Role;
    switch (schema_->shape) {
    case ShapeKind::Circle:
        return gather<Circle>(size_, find(X), find(Y), find(Radius), find(Score));
    case ShapeKind::Ellipse:
        return gather<Ellipse>(size_, find(X), find(Y), find(SemiAxis), find(SemiAxis, 1), find(Angle), find(Score));
    case ShapeKind::Line:
        return gather<Line>(size_, find(Rho), find(Angle), find(Score));
    case ShapeKind::Segment:
        return gather<Segment>(size_, find(X), find(Y), find(X, 1), find(Y, 1), find(Score));
    case ShapeKind::Keypoint:
        return gather<Keypoint>(size_, find(X), find(Y), find(Scale), find(Angle), find(Score));
    case ShapeKind::Particle: {
        std::vector<Particle> particles = gather<Particle>(size_, find(X), find(Y));
        for (std::size_t row = 0; const data::Mask& mask : masks())
            particles[row++].mask = mask;
        return particles;
    }
    default:
        std::vector<Polygon> polygons = gather<Polygon>(size_, find(X), find(Y));
        const auto& vertices = std::get<std::vector<std::vector<float>>>(find(Vertices)->values);
        for (std::size_t row = 0; row < size_; ++row) {
            for (std::size_t i = 0; i + 1 < vertices[row].size(); i += 2)
                polygons[row].vertices.push_back({vertices[row][i], vertices[row][i + 1]});
        }
        return polygons;
    }
}

std::vector<Ellipse> Table::ellipses(double pixelAspect) const
{
    if (schema_->shape == ShapeKind::Ellipse)
        return shapesAs<Ellipse>();
    std::vector<Ellipse> all;
    for (const Circle& circle : shapesAs<Circle>())
        all.push_back(Ellipse::of(circle, pixelAspect));
    return all;
}

std::vector<Point> Table::centres() const
{
    if (schema_->shape != ShapeKind::Segment)
        return schema_->hasPosition() ? gather<Point>(size_, find(Role::X), find(Role::Y)) : std::vector<Point>();
    std::vector<Point> centres;
    for (const Segment& segment : shapesAs<Segment>())
        centres.push_back(*centreOf(segment));
    return centres;
}

Table Table::selected(std::span<const int> rows) const
{
    Table table(*schema_, rows.size());
    table.step_ = step_;
    for (const Column& column : columns_) {
        std::visit(
            [&]<typename Value>(const std::vector<Value>& all) {
                std::ranges::transform(rows, table.edit<Value>(column.field).begin(),
                                       [&all](int row) { return all.at(row); });
            },
            column.values);
    }
    return table;
}

void Table::append(Table other)
{
    if (step_ != other.step_ || find(Role::Step) || other.find(Role::Step)) {
        for (Table* table : {this, &other}) {
            if (!table->find(Role::Step))
                std::ranges::fill(table->edit<std::int32_t>(fields::step), table->step_ + 1);
        }
    }
    std::erase_if(columns_,
                  [&other](const Column& column) { return column.field.isOptional && !other.find(column.field.name); });
    for (const Column& column : other.columns_) {
        if (!column.field.isOptional)
            columnFor(column.field);
    }
    for (Column& column : columns_) {
        std::visit(
            [&]<typename Value>(std::vector<Value>& all) {
                std::ranges::move(other.edit<Value>(column.field), std::back_inserter(all));
            },
            column.values);
    }
    size_ += other.size_;
}

void Table::map(const ScaleOffset& mapping)
{
    for (Column& column : columns_) {
        const Field& field = column.field;
        if (field.role == Role::Vertices || field.role == Role::Matches) {
            for (std::vector<float>& numbers : edit<std::vector<float>>(field))
                mapPoints(numbers, field.role == Role::Vertices ? 2 : 4, mapping);
        } else if (field.role == Role::Mask) {
            for (Mask& mask : edit<Mask>(field))
                mask.map(mapping);
        } else if (field.role == Role::Transform) {
            for (std::vector<double>& matrix : edit<std::vector<double>>(field))
                mapHomography(matrix, mapping);
        } else if (auto* values = std::get_if<std::vector<float>>(&column.values)) {
            const double factor = factorFor(field, mapping.scale);
            for (std::size_t row = 0; row < size_; ++row)
                (*values)[row] =
                    static_cast<float>(factor * (*values)[row] + offsetFor(field.role, *this, row, mapping));
        }
    }
}

} // namespace ocellus::inline data
