#pragma once

#include "engine/data/schema.h"

namespace ocellus::inline data {

/// One field's values, with one entry per row.
struct Column {
    using Values = std::variant<std::vector<float>, std::vector<std::int32_t>, std::vector<std::vector<float>>,
                                std::vector<std::vector<double>>, std::vector<Mask>>;

    Field field;
    Values values;

    /// None if the value is missing, or a list.
    std::optional<double> number(std::size_t row) const;

    /// A list's items, or a single number. A mask has none.
    std::vector<double> numbers(std::size_t row) const;

    /// Missing values are equal.
    bool operator==(const Column& other) const;
};

/// The detections of one kind in one frame, stored by column. It starts with its schema's columns, and measuring adds
/// more.
class Table {
public:
    /// Has that many rows of missing values.
    explicit Table(const Schema& schema, std::size_t rows = 0);

    /// `Row` is a struct of floats, in the order of the schema's first fields.
    template <typename Row>
    static Table of(const Schema& schema, std::span<const Row> rows)
    {
        static_assert(std::is_trivially_copyable_v<Row> && sizeof(Row) % sizeof(float) == 0);
        return ofFloats(schema, std::as_bytes(rows), sizeof(Row));
    }

    const Schema& schema() const { return *schema_; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::span<const Column> columns() const { return columns_; }

    /// The index of the pipeline step that made the table. One with rows of several steps has a Role::Step column too.
    int step() const { return step_; }
    void setStep(int index) { step_ = index; }

    /// Null if there is no such column. `skip` passes over that many earlier ones with the role.
    const Column* find(Role role, int skip = 0) const;
    const Column* find(std::string_view name) const;

    /// The row's value in the column with that role. None if there is no such column, or the value is missing.
    std::optional<double> number(Role role, std::size_t row) const;

    /// The field's column, which is added with missing values if need be. `Value` must be the field's type.
    template <typename Value = float>
    std::span<Value> edit(const Field& field)
    {
        return std::get<std::vector<Value>>(columnFor(field).values);
    }

    /// Empty unless the rows are particles.
    std::span<const Mask> masks() const;

    Shapes shapes() const;

    /// For a caller that knows the table's ShapeKind.
    template <typename Type>
    std::vector<Type> shapesAs() const
    {
        return std::get<std::vector<Type>>(shapes());
    }

    /// The outlines of a table that isRound(), in pixels of that aspect ratio.
    std::vector<Ellipse> ellipses(double pixelAspect = 1) const;

    /// Each row's centre. Empty for lines.
    std::vector<Point> centres() const;

    /// A table of these rows, in this order.
    Table selected(std::span<const int> rows) const;

    /// Appends rows of the same schema. A column that one table lacks gets missing values, or is dropped if optional.
    void append(Table other);

    /// Adds that column, or replaces the one of its name.
    void set(Column column) { columnFor(column.field) = std::move(column); }

    /// Converts positions and lengths to the mapping's source coordinates.
    void map(const ScaleOffset& mapping);

    bool operator==(const Table&) const = default;

private:
    static Table ofFloats(const Schema& schema, std::span<const std::byte> rows, std::size_t rowBytes);
    Column& columnFor(const Field& field);

    const Schema* schema_;
    int step_ = 0;
    std::size_t size_ = 0;
    std::vector<Column> columns_;
};

} // namespace ocellus::inline data
