#include "ui/panels/pipeline/weights_dialog.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

#include <numeric>

namespace ocellus::panels {

class WeightsModel : public QAbstractTableModel {
public:
    WeightsModel(Matrix weights, QObject* parent) : QAbstractTableModel(parent), weights_(std::move(weights)) {}

    const Matrix& weights() const { return weights_; }

    void replace(Matrix weights)
    {
        beginResetModel();
        weights_ = std::move(weights);
        endResetModel();
    }

    /// Grows and shrinks about the centre, so that the filter does not shift.
    void resize(int rows, int columns)
    {
        Matrix resized = Matrix::filled(rows, columns, 0);
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                const QModelIndex old =
                    index(row - rows / 2 + weights_.rows / 2, column - columns / 2 + weights_.columns / 2);
                resized.at(row, column) = old.isValid() ? weights_.at(old.row(), old.column()) : 0;
            }
        }
        replace(std::move(resized));
    }

    int rowCount(const QModelIndex& /*parent*/) const override { return weights_.rows; }
    int columnCount(const QModelIndex& /*parent*/) const override { return weights_.columns; }
    Qt::ItemFlags flags(const QModelIndex& cell) const override
    {
        return QAbstractTableModel::flags(cell) | Qt::ItemIsEditable;
    }

    QVariant data(const QModelIndex& cell, int role) const override
    {
        if (role == Qt::TextAlignmentRole)
            return Qt::AlignCenter;
        if (role != Qt::DisplayRole && role != Qt::EditRole)
            return {};
        return QString::number(weights_.at(cell.row(), cell.column()), 'g',
                               role == Qt::EditRole ? QLocale::FloatingPointShortest : 4);
    }

    bool setData(const QModelIndex& cell, const QVariant& text, int /*role*/) override
    {
        const std::optional<double> weight = parseNumber(text.toString().toStdString());
        if (!weight || std::abs(*weight) > std::numeric_limits<float>::max())
            return false;
        weights_.at(cell.row(), cell.column()) = *weight;
        Q_EMIT dataChanged(cell, cell);
        return true;
    }

private:
    Matrix weights_;
};

WeightsDialog::WeightsDialog(const Matrix& start, QWidget* parent)
    : QDialog(parent), model_(new WeightsModel(start, this)), columns_(new QSpinBox), rows_(new QSpinBox),
      hint_(widgets::makeWrappedLabel())
{
    setWindowTitle(tr("Weights"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(440, 380);

    auto* sizes = new QHBoxLayout;
    for (const auto& [box, label] : {std::pair(columns_, tr("Columns")), std::pair(rows_, tr("Rows"))}) {
        box->setRange(1, Matrix::maxSide);
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setKeyboardTracking(false);
        box->setAccessibleName(label);
        sizes->addWidget(widgets::makeLabel(label));
        sizes->addWidget(box);
        sizes->addSpacing(8);
        connect(box, &QSpinBox::valueChanged, this, [this] { model_->resize(rows_->value(), columns_->value()); });
    }
    auto* pasteButton = new QPushButton(tr("Paste"));
    pasteButton->setShortcut(QKeySequence::Paste);
    pasteButton->setToolTip(tr("Numbers copied from a spreadsheet, Python or MATLAB"));
    pasteButton->setAutoDefault(false);
    sizes->addStretch();
    sizes->addWidget(pasteButton);

    auto* grid = new QTableView;
    grid->setAccessibleName(tr("Weights grid"));
    grid->setModel(model_);
    for (QHeaderView* header : {grid->horizontalHeader(), grid->verticalHeader()}) {
        header->hide();
        header->setMinimumSectionSize(header == grid->verticalHeader() ? 26 : 56);
        header->setSectionResizeMode(QHeaderView::Stretch);
    }
    widgets::setRole(*grid, widgets::Role::Card);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(sizes);
    layout->addWidget(grid, 1);
    layout->addWidget(hint_);
    layout->addWidget(buttons);
    describe();
    grid->setFocus();

    const auto report = [this] {
        describe();
        Q_EMIT weightsChanged(model_->weights());
    };
    connect(model_, &QAbstractItemModel::dataChanged, this, report);
    connect(model_, &QAbstractItemModel::modelReset, this, report);
    connect(this, &QDialog::accepted, this, report);
    connect(pasteButton, &QPushButton::clicked, this, &WeightsDialog::paste);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void WeightsDialog::keyPressEvent(QKeyEvent* event)
{
    // Return in a size field applies the size, and must not close the dialog.
    if (event->key() == Qt::Key_Escape || (focusWidget() != columns_ && focusWidget() != rows_))
        QDialog::keyPressEvent(event);
}

void WeightsDialog::paste()
{
    try {
        model_->replace(parseMatrix(decodeText(QGuiApplication::clipboard()->text().toStdString())));
    } catch (const Error& error) {
        widgets::setRole(*hint_, widgets::Role::Problem);
        hint_->setText(tr("Cannot paste: %1").arg(error.what()));
    }
}

void WeightsDialog::describe()
{
    const Matrix& weights = model_->weights();
    const QSignalBlocker columnsBlocker(columns_);
    const QSignalBlocker rowsBlocker(rows_);
    columns_->setValue(weights.columns);
    rows_->setValue(weights.rows);
    widgets::setRole(*hint_, widgets::Role::Dim);
    hint_->setText(
        tr("Sum: %1. Fractions such as 1/9 work too.").arg(std::reduce(weights.values.begin(), weights.values.end())));
}

} // namespace ocellus::panels
